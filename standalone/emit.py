"""Makes the object file of a library: `python -m standalone.emit BITCODE OUT [TRIPLE PROCESSOR]`.

Without the last two, the code is for this machine.
"""

import sys
from dataclasses import replace
from pathlib import Path

from llvmlite import binding as llvm

from core.jit.compiler import emit_object
from core.jit.target import TARGET, Target


def main(bitcode: str, out: str, triple: str = "", processor: str = "") -> None:
    native = replace(TARGET, features=TARGET.features_for_mixed_code)
    target = Target(triple, processor, "", checks_bounds=False) if triple else native
    module = llvm.parse_bitcode(Path(bitcode).read_bytes())
    Path(out).write_bytes(emit_object(module, target.machine(is_for_library=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
