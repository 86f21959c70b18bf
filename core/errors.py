class InputError(ValueError):
    """The user's input is at fault. The message is one line that names the cause."""


class CompileError(RuntimeError):
    """The engine could not be compiled. The message ends with the compiler's own words."""
