"""The entry point of a program without Python: UCI, `bench` and `genfens`, and nothing of `lab`."""

import argparse
import sys
from collections.abc import Iterable
from typing import NoReturn

from core.errors import CompileError, InputError
from engine.version import VERSION

BAD_INPUT, INTERRUPTED = 2, 130
FULL_INSTALL = (
    "the full install: with Python 3.11 or later, run `pip install .` in Taipan's source folder, "
    "in an environment of its own, as the README there shows"
)
HELP = f"""\
Taipan {VERSION}, a chess engine. With no arguments it speaks UCI: give this program to your GUI.

  bench [--depth N] [--evaluation NAME_OR_FILE]   search fixed positions; show nodes and speed
  "genfens N seed S book FILE"                    print N random openings; FILE is EPD, or None
  --version                                       show the version, and the code in use

Example: taipan bench --depth 10

Commands such as match, analyse, play and train need {FULL_INSTALL}."""


class Flags(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def answer(arguments: list[str]) -> Iterable[str]:
    """Return the lines that a command prints. Importing the engine loads its library."""
    from core.jit.library import best_code
    from standalone.genfens import genfens

    command, *words = [*arguments[0].split(" "), *arguments[1:]]
    if words[-1:] == ["quit"]:  # as OpenBench ends its arguments
        words.pop()
    if {"-h", "--help"} & set(arguments) and command in ("bench", "genfens", "-h", "--help"):
        return [HELP]
    if command == "--version":
        return [f"Taipan {VERSION}", f"Code: {best_code()}"]
    if command == "bench":
        return run_bench(words)
    if command == "genfens":
        return genfens(" ".join([command, *words]).strip())
    raise InputError(
        f"this program has no `{command}`. With no arguments it speaks UCI, and --help lists its "
        f"commands. Others need {FULL_INSTALL}"
    )


def run_bench(arguments: list[str]) -> Iterable[str]:
    from engine.bench import BENCH_DEPTH, bench
    from engine.search.scores import MAX_DEPTH
    from eval import DEFAULT_EVALUATION

    flags = Flags()
    flags.add_argument("--depth", type=int, default=BENCH_DEPTH)
    flags.add_argument("--evaluation", default=DEFAULT_EVALUATION)
    given = flags.parse_args(arguments)
    if not 1 <= given.depth <= MAX_DEPTH:
        raise InputError(f"--depth must be from 1 to {MAX_DEPTH}")
    return bench(given.depth, given.evaluation)


def main() -> int:
    try:
        # Before any UCI, so that a wrong library ends the program and plays no weak games.
        from engine.kernel import KERNEL
        from engine.uci.loop import serve

        KERNEL.load()
        if not sys.argv[1:]:
            serve()
        for line in answer(sys.argv[1:]):
            print(line, flush=True)
    except (InputError, CompileError) as error:
        print(f"taipan: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
