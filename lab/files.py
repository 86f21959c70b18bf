"""Reading files as people save them, and writing them so that nothing is lost."""

import contextlib
import functools
import io
import itertools
import os
import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, cast

from core.errors import InputError
from core.text import STRAY_MARKS, decode, encoding_of
from lab.progress import warn

BLOCK_SIZE = 1 << 16
LONGEST_LINE = 10_000_000  # characters
ACCENTS = re.compile("[\x80-\xff]+")  # bytes beyond ASCII, each read as one character
PZSTD_MAGIC = b"P*M\x18"
NULS = re.compile("\0+\n?")  # as C programs leave them at the end of a line

_decode_once = functools.lru_cache(maxsize=1 << 15)(decode)


def read_blocks(path: Path) -> Iterator[str]:
    """Stream a user's text file in blocks of whole lines, each without its last line end.

    The file may be compressed or archived, in any of `core.text.ENCODINGS` and with any line ends.
    The members of an archive are read one after another. Any failure is an InputError.
    """
    lines = 0
    with naming_failures(path):
        for member, stream in unpacked(path):
            try:
                encoding = encoding_of(stream.peek())
            except ValueError as error:
                if not member:
                    raise
                warn(f"{path}: {member!r} is left out: {error}")
                continue
            for block in _decoded(stream, encoding):
                lines += block.count("\n") + 1
                if len(block) - block.rfind("\n") - 1 > LONGEST_LINE:
                    raise ValueError(f"line {lines} is longer than {LONGEST_LINE:,} characters")
                yield block


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines of a file that is read as `read_blocks` does, without their line ends."""
    return lines_in(read_blocks(path))


def read_text(path: Path) -> str:
    """Read the whole of a small text file as `read_blocks` does, with LF line ends."""
    return "".join(block + "\n" for block in read_blocks(path))


def lines_in(blocks: Iterable[str]) -> Iterator[str]:
    return itertools.chain.from_iterable(block.split("\n") for block in blocks)


def take(blocks: Iterator[str], size: int = BLOCK_SIZE) -> str:
    """Join the next blocks, each with its line end, until they have that size or run out."""
    taken = []
    while size > 0 and (block := next(blocks, None)) is not None:
        taken.append(block + "\n")
        size -= len(taken[-1])
    return "".join(taken)


def with_head(blocks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Return the start of a file, to tell its format by, and still all of its blocks."""
    head = take(blocks)
    return head, itertools.chain([head[:-1]] if head else [], blocks)


def unpacked(path: Path) -> Iterator[tuple[str, io.BufferedReader]]:
    """Yield each member of a zip or tar archive with its name, or any other file with ""."""
    with path.open("rb") as file:
        if path.is_file() and zipfile.is_zipfile(path):
            with zipfile.ZipFile(file) as zipped:
                for name in filter(_is_visible, zipped.namelist()):
                    yield name, _decompressed(zipped.open(name))
            return
        # Without its name, xopen goes by the content: browsers unpack a .gz and keep the suffix.
        stream = _decompressed(open(file.fileno(), "rb", closefd=False))  # noqa: SIM115
        if not (path.is_file() and tarfile.is_tarfile(io.BytesIO(stream.peek()))):
            yield "", stream
            return
        with tarfile.open(fileobj=stream, mode="r:") as tar:
            for member in tar:
                if member.isfile() and _is_visible(member.name):
                    content = tar.extractfile(member)
                    assert content
                    yield member.name, _decompressed(content)


@contextlib.contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in reading an `unpacked` file into an InputError."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    except Exception as error:  # each compression library has classes of its own
        raise InputError(f"{path}: cannot be unpacked: {error}") from error


def _is_visible(name: str) -> bool:
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")


def _decompressed(file: IO[bytes]) -> io.BufferedReader:
    from xopen import xopen  # slow to import, and the workers of a match read no files

    # pzstd, which packs lichess's files, begins with a frame that xopen does not know as zstd's.
    is_pzstd = file.peek().startswith(PZSTD_MAGIC)  # type: ignore[attr-defined]
    content = xopen(file, "rb", threads=0, format="zst" if is_pzstd else None)
    return io.BufferedReader(cast(io.RawIOBase, content), BLOCK_SIZE)


def _decoded(stream: io.BufferedReader, encoding: str) -> Iterator[str]:
    """Stream blocks of text.

    Where ASCII is written as such, the start of a file says nothing of the rest: it may have no
    accent yet, and files get joined from several sources. So each accent is decoded where it is.
    """
    is_wide = encoding.startswith(("utf-16", "utf-32"))
    text = io.TextIOWrapper(stream, encoding if is_wide else "latin-1", "replace")
    while block := text.read(BLOCK_SIZE):
        block += (rest := text.readline(LONGEST_LINE + 1))
        block = NULS.sub("\n", block) if "\0" in block else block
        if not (is_wide or block.isascii() or len(rest) > LONGEST_LINE):  # which is refused
            block = _with_accents(block)
        for mark in STRAY_MARKS:
            block = block.replace(mark, "")
        yield block.removesuffix("\n")


def _with_accents(block: str) -> str:
    accented = " ".join(itertools.filterfalse(str.isascii, block.split("\n")))
    if _are_utf8(frozenset(ACCENTS.findall(accented))):  # word by word, Russian would be slow
        return block.encode("latin-1").decode(errors="replace")
    return ACCENTS.sub(lambda accents: _decode_once(accents[0].encode("latin-1")), block)


@functools.lru_cache(maxsize=32)
def _are_utf8(accents: frozenset[str]) -> bool:
    return encoding_of("".join(it + " " for it in sorted(accents)).encode("latin-1")) == "utf-8"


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
