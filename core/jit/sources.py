"""Tells whether compiled code was made from the Python code that is running."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType


def digest_of_sources(modules: Iterable[ModuleType]) -> str:
    """Return a digest of `core`, `core/jit` and the folders of these modules."""
    jit = Path(__file__).parent
    folders = [jit, jit.parent, *(Path(str(module.__file__)).parent for module in modules)]
    digest = hashlib.sha256()
    for folder in dict.fromkeys(folders):
        # By name, as paths sort differently on Windows.
        for source in sorted(folder.glob("[!.]*.py"), key=lambda file: file.name):
            digest.update(source.name.encode() + source.read_bytes())
    return digest.hexdigest()
