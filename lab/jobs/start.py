"""Chooses between local processes and a cluster."""

import importlib.util
from collections.abc import Iterable

import psutil

from core.errors import InputError
from lab.jobs.local import LocalWorkers
from lab.jobs.workers import Workers


def start_workers(
    concurrency: int | None = None, scheduler: str | None = None, files: Iterable[str] = ()
) -> Workers:
    """Start workers for `concurrency` jobs: by default one a core, or all that a cluster has.

    `files` travel to a cluster's workers, where jobs find them with `Workspace.path`.
    """
    if not scheduler:
        return LocalWorkers(concurrency or physical_cores())
    if importlib.util.find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask: in Taipan's folder, pip install '.[cluster]'")
    from lab.jobs.cluster import ClusterWorkers

    return ClusterWorkers(scheduler, concurrency, files)


def physical_cores() -> int:
    """Count only physical cores, since two games on one core would slow each other's clocks."""
    cores = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    affinity = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    return min(cores, len(affinity())) if affinity else cores
