"""The command line: finds the command and turns its failures into exit statuses."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from core.errors import CompileError, InputError
from engine.version import VERSION
from lab import commands

BAD_INPUT = 2
INTERRUPTED = 130
OTHER_SPELLINGS = {"analyze": "analyse"}
VALUE_NAMES = {"<bool>": "", "<int>": "N", "<int range>": "N", "<str>": "TEXT", "<path>": "PATH"}


class PlainCommand(TyperCommand):
    """Its help names the values that a user types, where typer would name Python's types."""

    def get_params(self, ctx: Any) -> Any:
        return [_with_plain_type(parameter, ctx) for parameter in super().get_params(ctx)]


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return [_with_plain_type(parameter, ctx) for parameter in super().get_params(ctx)]


def _with_plain_type(parameter: Any, ctx: Any) -> Any:
    shown = parameter.display_type(ctx)
    shown = VALUE_NAMES.get(shown, shown.strip("<>") if "|" in shown else "NUMBER")
    shown = "" if parameter.param_type_name == "argument" else parameter.metavar or shown
    parameter.display_type_rich = lambda ctx: shown
    return parameter


def run_command(arguments: list[str]) -> int:
    """Run `taipan ARGUMENTS` and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console cannot show every name
    if arguments == ["--version"]:
        print(f"Taipan {VERSION}")
        return 0
    arguments = [OTHER_SPELLINGS.get(arguments[0], arguments[0]), *arguments[1:]]
    try:
        return build_app(arguments[0])(arguments, prog_name="taipan", standalone_mode=False) or 0
    except (InputError, CompileError, OSError) as error:
        return refuse(str(error))
    except typer.TyperException as error:
        return refuse(error.format_message())
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED


def build_app(wanted: str) -> typer.Typer:
    """Import only the wanted command, as some are slow to import; all of them for help."""
    app = typer.Typer(
        cls=PlainGroup,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(help="Taipan, a chess engine. With no command it speaks UCI.")(lambda: None)
    names = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        module = importlib.import_module(f"{commands.__name__}.{name.replace('-', '_')}")
        app.command(name, cls=PlainCommand)(module.run)
    return app


def refuse(cause: str) -> int:
    print("taipan: " + " ".join(cause.splitlines()), file=sys.stderr)
    return BAD_INPUT
