"""The processor to compile for, and the compile switches. They have numba's names."""

import contextlib
import os
import sys
from dataclasses import dataclass
from functools import partial
from typing import Any

IS_FROZEN = hasattr(sys, "frozen")  # by PyInstaller, into a program that has no LLVM
if not IS_FROZEN:
    from llvmlite import binding as llvm

SLOW_AT_PEXT = ("bdver", "znver1", "znver2")  # these have the instruction, in microcode
SLOWED_BY_AVX512 = ("skylake-avx512", "cascadelake", "cooperlake")  # it lowers their clock


@dataclass(frozen=True)
class Target:
    triple: str
    processor: str
    features: str
    checks_bounds: bool

    @property
    def has_fast_pext(self) -> bool:
        return "+bmi2" in self.features.split(",") and not self.processor.startswith(SLOW_AT_PEXT)

    @property
    def features_for_mixed_code(self) -> str:
        """Leave out AVX-512 where it lowers the clock, which costs more than few vectors gain."""
        if self.processor in SLOWED_BY_AVX512:
            return self.features.replace("+avx512", "-avx512")
        return self.features

    def machine(self, is_for_library: bool = False) -> Any:
        """Return LLVM's code generator: for a shared library, or else as numba sets it up."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(self.triple)
        create = partial(target.create_target_machine, self.processor, self.features, opt=3)
        if is_for_library:
            return create(reloc="pic", codemodel="small")
        relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
        return create(reloc=relocation, codemodel="jitdefault", jit=True)


def _chosen_target() -> Target:
    processor, features = os.environ.get("NUMBA_CPU_NAME"), ""
    if not processor:
        processor = llvm.get_host_cpu_name()
        with contextlib.suppress(RuntimeError):  # LLVM cannot list them on every system
            features = llvm.get_host_cpu_features().flatten()
    return Target(
        llvm.get_process_triple(),
        processor,
        os.environ.get("NUMBA_CPU_FEATURES", features),
        checks_bounds=os.environ.get("NUMBA_BOUNDSCHECK", "") not in ("", "0"),
    )


TARGET = Target("", "generic", "", checks_bounds=False) if IS_FROZEN else _chosen_target()

# With bounds checks on, an index out of range sets this variable and is taken for 0.
OVERRUN_FLAG = "taipan.overrun"
