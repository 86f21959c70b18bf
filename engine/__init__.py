"""Taipan from Python: `Engine().search(chess.Board(), Limits(depth=12)).move`."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.engine import Engine
    from engine.limits import Limits
    from engine.reports import Line, Report
    from engine.signals import Signals

__all__ = ["Engine", "Limits", "Line", "Report", "Signals"]

_MODULES = dict(zip(__all__, ["engine", "limits", "reports", "reports", "signals"], strict=True))


def __getattr__(name: str) -> object:
    """Import on first use, so that `uci` can be answered before anything large is loaded."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
