"""Turns the bytes of a user's file into text."""

# With every code page allowed, one accent among chess moves is taken for Polish or Turkish.
ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
STRAY_MARKS = "\ufeff\x1a"  # a byte-order mark, and the end-of-file mark of DOS


def encoding_of(content: bytes) -> str:
    """Name the encoding of some text. Raises ValueError for bytes that are not text."""
    import chardet  # only now, as the engine starts without it

    found = chardet.detect(content, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if not found and b"\0" in content:
        raise ValueError("not a text file")
    return found or ENCODINGS[0]


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")
