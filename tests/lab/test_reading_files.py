import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from core.errors import InputError
from lab.files import read_lines, read_text, replace_file

TEXT = "Réti \u2013 Müller\n\nlast\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAVED_FORMS = {
    "utf-8": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-be": TEXT.encode("utf-16-be"),
    "utf-32": TEXT.encode("utf-32"),
    "windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no-last-newline": TEXT.rstrip().encode(),
    "gzip": gzip.compress(TEXT.encode("utf-16")),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "zip": zipped({"a": "Réti \u2013 Müller\n\n", "__MACOSX/._a": b"\0\5", "b": "\ufefflast"}),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_reads_alike(tmp_path, form):
    (tmp_path / "file").write_bytes(SAVED_FORMS[form])
    assert read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize(
    "content",
    [None, b"\x7fELF\2\0\0\0", SAVED_FORMS["gzip"][:-12], SAVED_FORMS["zip"][:40], b"BZh91AY"],
    ids=["missing", "binary", "cut gzip", "cut zip", "cut bzip2"],
)
def test_an_unreadable_file_is_named(tmp_path, content):
    if content:
        (tmp_path / "games").write_bytes(content)
    with pytest.raises(InputError, match="games: "):
        list(read_lines(tmp_path / "games"))


def test_text_from_a_path_that_is_not_utf_8_can_be_written(tmp_path):
    replace_file(tmp_path / "report", "Réti in /home/m\udcfcller")
    assert read_text(tmp_path / "report") == "Réti in /home/m?ller\n"
