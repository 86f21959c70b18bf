"""Engines for jobs: started once on each worker, and kept running from one job to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lab.jobs.workspace import Workspace
from lab.uci.client import EngineClient
from lab.uci.spec import EngineSpec


@contextmanager
def borrow_engine(
    workspace: Workspace, spec: EngineSpec, log: bool = False
) -> Iterator[EngineClient]:
    """Lend a running engine that is set up as `spec` says. One that has failed is replaced.

    The values of options may change from job to job without a restart.
    """
    options = spec.options | {name: workspace.path(file) for name, file in spec.files.items()}
    key = (spec.name, spec.program, spec.arguments, spec.folder, tuple(options), log)
    with workspace.borrow(key, lambda: EngineClient(replace(spec, options=options), log)) as engine:
        engine.configure(options)
        yield engine
