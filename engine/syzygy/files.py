"""Finds the tables in folders, and maps each into memory when it is first needed."""

import contextlib
import ctypes
import mmap
import os
import re
import sys
import threading
from pathlib import Path

from core.errors import InputError
from core.jit.records import array_in, pointer_to, size_of
from engine.syzygy.header import DTZ, WDL, DtzScale, read_header
from engine.syzygy.material import key_of_name, name_of_key
from engine.syzygy.probe import publish
from engine.syzygy.records import MOST_PIECES, OPEN, UNOPENED, UNUSABLE, Table, WdlTables

FILE_NAME = re.compile(r"(K[QRBNP]*vK[QRBNP]*)(\.rtb[wz])")
SPARE_DESCRIPTORS = 256
Opener = ctypes.CFUNCTYPE(None, ctypes.c_int64)


class TableFile:
    """This is one file, with the record through which compiled code reads it."""

    def __init__(self, path: str, key: int, table: Table) -> None:
        self.path, self.table = path, table
        table.key = key
        self.scales: dict[int, DtzScale] = {}  # by the number of each part that is stored
        self._cause = "its contents are damaged"  # unless opening it finds another
        self._data: mmap.mmap | None = None
        self._stamp = 0, 0
        self._opening = threading.Lock()

    @property
    def problem(self) -> str:
        """Return why the file is of no use, or nothing if no fault has come to light."""
        return f"{self.path} is not used: {self._cause}" if self.table.state == UNUSABLE else ""

    def open(self) -> None:
        """Leave the table either open or unusable. Any thread may call this at any time."""
        with self._opening:
            if self.table.state != UNOPENED:
                return
            try:
                self._stamp = stamp_of(self.path)
                self._data = map_file(Path(self.path))
                self.scales = read_header(self._data, Path(self.path).suffix, self.table)
            except (OSError, ValueError) as error:
                self._data = None
                self.refuse(getattr(error, "strerror", None) or str(error))
            else:
                publish(self.table)

    def refuse(self, cause: str) -> None:
        self._cause, self.table.state = cause, UNUSABLE

    def refuse_if_changed(self) -> None:
        """Give up an open file that has been written to: its header's checks no longer hold."""
        if self.table.state == OPEN:
            with contextlib.suppress(OSError):
                if stamp_of(self.path) == self._stamp:
                    return
            self.refuse("it has changed since it was opened")


class TableFiles:
    """These are the tables of some folders. `wdl_tables` is valid for as long as this is kept."""

    def __init__(self, folders: str) -> None:
        """List `folders`, which are separated as in the system's PATH. No file is opened yet.

        `folder_problems` names the folders of no use. If all are such, InputError is raised.
        """
        self.folder_problems: list[str] = []
        paths: dict[str, dict[int, str]] = {WDL: {}, DTZ: {}}
        for folder in filter(None, (part.strip(" ;") for part in folders.split(os.pathsep))):
            try:
                for ending, suffix, path in tables_in(folder):
                    paths[suffix].setdefault(key_of_name(ending), path)
            except (OSError, ValueError) as error:
                self.folder_problems.append(f"{folder}: {getattr(error, 'strerror', error)}")
        if self.folder_problems and not any(paths.values()):
            raise InputError("; ".join(self.folder_problems))
        if paths[DTZ] and not paths[WDL]:
            self.folder_problems.append(f"{DTZ} files are of no use without the {WDL} files")
        allow_open_files(len(paths[WDL]) + len(paths[DTZ]))

        self._records = array_in(bytearray(len(paths[WDL]) * size_of(Table)), Table)
        wdl_files = [
            TableFile(path, key, table)
            for (key, path), table in zip(sorted(paths[WDL].items()), self._records, strict=True)
        ]
        self._files = {(file.table.key, WDL): file for file in wdl_files}
        self._files |= {(key, DTZ): TableFile(it, key, Table()) for key, it in paths[DTZ].items()}
        self.used: list[TableFile] = []
        used = self.used  # a callback that held `self` would keep the files open for too long

        def open_wdl_file(place: int) -> None:
            used.append(wdl_files[place])
            wdl_files[place].open()

        self._opener = Opener(open_wdl_file)
        self.wdl_tables = WdlTables()
        self.wdl_tables.count, self.wdl_tables.tables = len(wdl_files), pointer_to(self._records)
        # `ctypes.cast` would tie the callback into a reference cycle, and the files with it.
        self.wdl_tables.opener = ctypes.c_void_p.from_buffer(self._opener).value or 0
        self.wdl_tables.most_pieces = max(
            (len(Path(path).stem) - len("v") for path in paths[WDL].values()), default=0
        )

    def usable(self, key: int, suffix: str) -> TableFile:
        """Return an ending's file, opened. If it is missing or damaged, raise InputError."""
        if not (file := self._files.get((key, suffix))):
            raise InputError(f"{name_of_key(key)}{suffix} is missing")
        if file.table.state == UNOPENED:
            self.used.append(file)
            file.open()
        if file.problem:
            raise InputError(file.problem)
        return file


def tables_in(folder: str) -> list[tuple[str, str, str]]:
    """Return the ending, suffix and path of each table in a folder, which must have some."""
    with os.scandir(Path(folder).absolute()) as entries:
        tables = [
            (name[1], name[2], entry.path)
            for entry in entries
            if (name := FILE_NAME.fullmatch(entry.name))
            and len(name[1]) - len("v") <= MOST_PIECES
            and entry.is_file()
        ]
    if not tables:
        raise InputError("no Syzygy tables there")
    return tables


def stamp_of(path: str) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_size, status.st_mtime_ns


def map_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        if not os.fstat(file.fileno()).st_size:
            raise InputError("it is empty")
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if sys.platform != "win32":
        data.madvise(mmap.MADV_RANDOM)  # reading ahead would only crowd the page cache
    return data


def allow_open_files(count: int) -> None:
    """Python keeps a descriptor for each map, and a full set has more than the usual limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count + SPARE_DESCRIPTORS
        if 0 <= soft < wanted:  # no limit is a negative one
            with contextlib.suppress(OSError, ValueError):
                allowed = wanted if hard < 0 else min(wanted, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
