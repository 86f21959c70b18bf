"""This overrides PyInstaller's hook, which would pack all of LLVM with `llvmlite.ir`."""
