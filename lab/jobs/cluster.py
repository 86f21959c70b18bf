"""Workers of a Dask distributed cluster. Dask runs a job again when its worker is lost."""

import asyncio
import logging
import pickle
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import distributed

from core.errors import InputError
from lab.jobs.workers import Item, Job, Result, Workers
from lab.jobs.workspace import Workspace
from lab.progress import warn

SECONDS_TO_CONNECT = 10
SAME_TAIPAN = "this version of Taipan must be installed on the scheduler and every worker"


class ClusterWorkers(Workers):
    def __init__(self, address: str, concurrency: int | None, files: Iterable[str]) -> None:
        self._address, self._concurrency = address, concurrency
        self._run = f"taipan-{uuid.uuid4().hex}"
        self._had_workers = True
        contents = {file: Path(file).read_bytes() for file in files}
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report failures ourselves
        try:
            self._client = distributed.Client(
                address, timeout=SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
        try:
            self._client.register_plugin(EndWithClient(self._run, self._client.id), name=self._run)
            self._client.register_plugin(WorkspacePlugin(contents), name=self._run)
        except ImportError as error:
            self._client.close()
            raise InputError(f"{SAME_TAIPAN}: {error}") from error

    def slots(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        threads: int = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            warn(f"the scheduler at {self._address} has no workers; waiting for one")
        self._had_workers = threads > 0
        return min(threads, self._concurrency or threads)

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.unregister_worker_plugin(self._run)
        self._client.close()

    def _submit(self, job: Job[Item, Result], item: Item) -> Any:
        call = pickle.dumps(CallOnLoad(_run_job, (self._run, job, item)))
        return self._client.submit(pickle.loads, call, key=f"{job.__name__}-{uuid.uuid4().hex}")

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except CancelledError as error:
            raise self._lost() from error
        except (ImportError, AttributeError) as error:
            raise InputError(f"{SAME_TAIPAN}: {error}") from error
        except distributed.KilledWorker as error:
            raise ChildProcessError("one job has lost several Dask workers in a row") from error

    def _lost(self) -> ConnectionError:
        return ConnectionError(f"lost the Dask scheduler at {self._address}")


@dataclass
class CallOnLoad:
    """Loading the pickle of this calls the function, so a task can be `pickle.loads` of bytes.

    Dask then looks for no tasks of its own inside an item. No bytecode travels, which would crash
    another version of Python. And a name that a worker lacks fails the task, and not the worker.
    """

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.function, self.arguments


class WorkspacePlugin(distributed.WorkerPlugin):  # type: ignore[misc]
    """This gives each worker, present or future, a workspace with copies of the run's files."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self.contents = contents

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="taipan-", dir=worker.local_directory))
        copies = {}
        for number, (file, content) in enumerate(self.contents.items()):
            # Some engines go by the name. Either kind of slash may end the sender's folders.
            copy = self.folder / str(number) / Path(file.replace("\\", "/")).name
            copy.parent.mkdir()
            copy.write_bytes(content)
            copies[file] = str(copy.absolute())
        self.workspace = Workspace(copies)

    async def teardown(self, worker: Any) -> None:
        await asyncio.to_thread(self.workspace.close)
        shutil.rmtree(self.folder, ignore_errors=True)


class EndWithClient(distributed.SchedulerPlugin):  # type: ignore[misc]
    """This closes the workspaces of a client that was killed before it could do so."""

    def __init__(self, run: str, client: str) -> None:
        self.run, self.client = run, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            self.ending = asyncio.create_task(self._end(scheduler))

    async def _end(self, scheduler: Any) -> None:
        if self.run in scheduler.worker_plugins:
            await scheduler.unregister_worker_plugin(None, self.run)
        scheduler.remove_plugin(self.run)


def _run_job(run: str, job: Job[Item, Result], item: Item) -> Result:
    workspace: Workspace = distributed.get_worker().plugins[run].workspace
    try:
        return job(workspace, item)
    finally:
        # A worker that shuts down stops its engines, and that must not count as their crash.
        if workspace.closed:
            raise distributed.Reschedule
