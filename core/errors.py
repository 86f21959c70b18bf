class InputError(ValueError):
    """The user's input is at fault. The message is one line that names the cause."""
