"""Where compiled code is kept between runs: one checksummed file for each fingerprint."""

import contextlib
import hashlib
import os
from pathlib import Path

import platformdirs

FILES_KEPT = 16  # the most recently used; a running engine no longer needs its file
CHECKSUM_SIZE = hashlib.sha256().digest_size


def cache_folder() -> Path:
    chosen = os.environ.get("TAIPAN_CACHE_DIR") or platformdirs.user_cache_dir("taipan", False)
    return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's can raise)


def cache_file(fingerprint: str) -> Path:
    return cache_folder() / f"taipan-{fingerprint}.code"


def lock_file(file: Path) -> Path:
    return file.with_suffix(".lock")


def seal(code: bytes, file: Path) -> bytes:
    return hashlib.sha256(file.name.encode() + code).digest() + code


def unseal(content: bytes, file: Path) -> bytes | None:
    """Return the code, or None if it is damaged or was made for another fingerprint."""
    code = content[CHECKSUM_SIZE:]
    return code if seal(code, file) == content else None


def read(file: Path) -> bytes | None:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(file)  # recently used, so it is not pruned
    return unseal(content, file)


def publish(file: Path, code: bytes) -> None:
    """Write the file atomically, and prune the cache. The caller holds the file's lock."""
    partial = file.with_suffix(".partial")
    partial.write_bytes(seal(code, file))
    partial.replace(file)
    by_last_use = sorted(file.parent.glob("taipan-*.code"), key=lambda old: old.stat().st_mtime)
    for old in by_last_use[:-FILES_KEPT]:
        old.unlink()
        lock_file(old).unlink(missing_ok=True)
