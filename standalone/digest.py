"""The digest of the engine's sources, which a program and its libraries must share."""

import hashlib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def digest_of_sources() -> str:
    sources = (file for name in ("core", "eval", "engine") for file in (ROOT / name).rglob("*.py"))
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(ROOT).as_posix() for file in sources):  # alike on Windows
        digest.update(name.encode() + (ROOT / name).read_bytes())
    return digest.hexdigest()
