"""Reading files as people save them, and writing them so that nothing is lost."""

import contextlib
import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from xopen import xopen

from core.errors import InputError
from core.text import STRAY_MARKS, decode, encoding_of


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines of a user's text file, without their line ends.

    The file may be compressed or zipped, in any of `core.text.ENCODINGS` and with any line ends.
    The members of an archive are read one after another. Any failure is an InputError.
    """
    try:
        for stream in _members(path):
            unpacked = io.BufferedReader(xopen(stream, "rb", threads=0))  # type: ignore[type-var]
            encoding = encoding_of(unpacked.peek())
            for line in io.TextIOWrapper(unpacked, encoding, "surrogateescape"):
                if not line.isascii():  # the start of the file may have had no accent to go by
                    line = decode(line.encode(encoding, "surrogateescape"))
                yield line.rstrip("\n").strip(STRAY_MARKS)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    except Exception as error:  # each compression library has classes of its own
        raise InputError(f"{path}: cannot be unpacked: {error}") from error


def read_text(path: Path) -> str:
    """Read the whole of a small text file as `read_lines` does, with LF line ends."""
    return "".join(line + "\n" for line in read_lines(path))


def _members(path: Path) -> Iterator[IO[bytes]]:
    if path.is_file() and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if not (member.is_dir() or Path(member.filename).name.startswith(".")):
                    yield archive.open(member)
    else:
        with path.open("rb") as file:
            yield file


def replace_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write `path` atomically: a reader, or a crash, finds the old file or the new one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)
