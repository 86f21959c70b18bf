"""The engines that Taipan is measured against."""

import os
import shutil
import sys


def peer(name: str) -> list[str]:
    """Find another engine's program, also in Debian's folder, which may not be on PATH."""
    program = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))
    return [program or sys.exit(f"{name} is not installed")]
