import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def test_data():
    """The folder of public suites, openings and endgame tables."""
    folder = os.environ.get("TAIPAN_TEST_DATA")
    if not folder:
        pytest.skip("TAIPAN_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def kernel():
    """The engine's compiled code: loaded here, and in the cache for engine processes."""
    from engine.kernel import KERNEL

    KERNEL.load()
    return KERNEL
