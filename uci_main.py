"""Taipan's one entry point: UCI with no arguments, a command with them."""

import sys


def main() -> None:
    # Each side imports only what it needs, because a GUI is timing the start.
    if len(sys.argv) > 1:
        try:
            from lab.cli import run_command

            sys.exit(run_command(sys.argv[1:]))
        except KeyboardInterrupt:  # while the command line is still being imported
            sys.exit(130)

    from engine.uci.loop import serve

    serve()


if __name__ == "__main__":
    main()
