"""The errors that reach the user, and the check that every stored file passes."""


class InputError(ValueError):
    """The user's input is at fault. The message is one line that names the cause."""


class CompileError(RuntimeError):
    """The engine could not be compiled, or its compiled code not loaded. The message says why."""


def refuse_newer_format(version: int, known: int, source: object = None) -> None:
    """Raise InputError if a stored file's format `version` is above the newest that is `known`.

    The message begins with `source`, which is left out where the caller names the file itself.
    """
    if version > known:
        cause = f"format {version} is newer than this Taipan, which reads up to {known}"
        raise InputError(f"{source}: {cause}" if source else cause)
