"""Reading files as people save them, and writing them so that nothing is lost."""

import codecs
import contextlib
import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from core.errors import InputError

WINDOWS_FALLBACK = "taipan-windows-fallback"
STRAY_MARKS = "\ufeff\x1a"  # a BOM where files were joined, and the end-of-file mark of DOS
UNSUPPORTED_ARCHIVES = {
    b"BZh9": "bzip2",
    b"\xfd7zX": "xz",
    b"(\xb5/\xfd": "zstd",
    b"7z\xbc\xaf": "7z",
}


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines of a user's text file, without their line ends.

    The file may be zipped or gzipped, in UTF-8, UTF-16 or Latin-1, with any line ends.
    The members of a zip archive are read one after another. Any failure is an InputError.
    """
    try:
        for stream in _unpacked(path):
            with _decoded(stream) as text:
                for line in text:
                    if "\0" in line:
                        raise InputError(f"{path}: not a text file")
                    yield line.rstrip("\n").strip(STRAY_MARKS)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    # zipfile raises RuntimeError for a password and for a compression method that it lacks.
    except (EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot be unpacked: {error}") from error


def read_text(path: Path) -> str:
    """The whole of a small text file, read as `read_lines` does, with LF line ends."""
    return "".join(line + "\n" for line in read_lines(path))


def _unpacked(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    with path.open("rb") as file:
        magic = file.peek(4)[:4]
        if magic in UNSUPPORTED_ARCHIVES:
            raise InputError(f"{path}: unpack this {UNSUPPORTED_ARCHIVES[magic]} archive first")
        if magic.startswith(b"\x1f\x8b"):
            yield gzip.GzipFile(fileobj=file)
        elif magic == b"PK\x03\x04":
            with zipfile.ZipFile(file) as archive:
                for member in archive.infolist():
                    added_by_macos = member.filename.startswith("__MACOSX/")
                    hidden = Path(member.filename).name.startswith(".")
                    if not (member.is_dir() or added_by_macos or hidden):
                        yield archive.open(member)
        else:
            yield file


def _decoded(stream: IO[bytes] | gzip.GzipFile) -> io.TextIOWrapper:
    start = stream.peek(4)[:4]  # type: ignore[union-attr]  # every stream here is buffered
    if start in (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE):
        return io.TextIOWrapper(stream, "utf-32", "replace")
    if start.startswith(codecs.BOM_UTF16_LE) or start[1::2] == b"\0\0":
        return io.TextIOWrapper(stream, "utf-16-le", "replace")
    if start.startswith(codecs.BOM_UTF16_BE) or start[0::2] == b"\0\0":
        return io.TextIOWrapper(stream, "utf-16-be", "replace")
    return io.TextIOWrapper(stream, "utf-8", WINDOWS_FALLBACK)


def _decode_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are taken for Windows' superset of Latin-1."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS_FALLBACK, _decode_as_windows)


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
