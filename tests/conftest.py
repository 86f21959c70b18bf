import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def test_data():
    """The folder of public suites, openings and endgame tables. CI may not do without it."""
    folder = os.environ.get("TAIPAN_TEST_DATA")
    if not folder and os.environ.get("CI", "").lower() not in ("true", "1"):
        pytest.skip("TAIPAN_TEST_DATA is not set")
    if not (folder and Path(folder).is_dir()):
        pytest.fail(f"TAIPAN_TEST_DATA must name the folder of test data, not {folder!r}")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def kernel():
    """The engine's compiled code: loaded here, and in the cache for engine processes."""
    from engine.kernel import KERNEL

    KERNEL.load()
    return KERNEL
