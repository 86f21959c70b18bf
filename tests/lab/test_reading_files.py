import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile

import pytest
from xopen import xopen

from core.errors import InputError
from lab.files import BLOCK_SIZE, read_lines, read_text, replace_file

TEXT = "Réti \u2013 Müller\n\nlast\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(content):
    buffer, member = io.BytesIO(), tarfile.TarInfo("a")
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


SAVED_FORMS = {
    "utf-8": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-be": TEXT.encode("utf-16-be"),
    "utf-32": TEXT.encode("utf-32"),
    "windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "dos": TEXT.encode("cp1252").replace(b"ller", b"ller\x1a"),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no-last-newline": TEXT.rstrip().encode(),
    "gzip": gzip.compress(TEXT.encode("utf-16")),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "nul": TEXT.replace("last", "last\0").encode(),
    "tar": tarred(bz2.compress(TEXT.encode())),
    "zip with a picture": zipped({"a.png": b"\x89PNG\0\0\0\rIHDR\0\0", "b": TEXT}),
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


@pytest.mark.parametrize("name", ["unpacked.gz", "unpacked.zst"])
def test_the_content_counts_and_not_the_suffix(tmp_path, name):
    (tmp_path / name).write_text(TEXT, encoding="utf-8")
    assert read_text(tmp_path / name) == TEXT


def test_utf_16_that_is_cut_within_a_character_is_read_up_to_there(tmp_path):
    (tmp_path / "file").write_bytes(TEXT.encode("utf-16") + b"x")
    assert read_text(tmp_path / "file") == TEXT + "\N{REPLACEMENT CHARACTER}\n"


def test_zstd_is_read_as_pzstd_writes_it(tmp_path):
    with xopen(tmp_path / "frame.zst", "wb", threads=0) as file:
        file.write(TEXT.encode())
    frame = (tmp_path / "frame.zst").read_bytes()
    skippable = b"\x50\x2a\x4d\x18\4\0\0\0" + len(frame).to_bytes(4, "little")
    (tmp_path / "dump").write_bytes((skippable + frame) * 2)
    assert read_text(tmp_path / "dump") == TEXT * 2


@pytest.mark.parametrize(
    "encodings", [("cp1252", "utf-8"), ("utf-8", "cp1252"), ("utf-16-le",) * 2]
)
def test_accents_survive_deep_in_a_file(tmp_path, encodings):
    filler = "1. e4 e5\n" * (BLOCK_SIZE // 4)
    (tmp_path / "file").write_bytes(b"".join((filler + TEXT).encode(each) for each in encodings))
    assert read_text(tmp_path / "file") == (filler + TEXT) * 2


def test_a_file_may_be_joined_from_two_encodings(tmp_path):
    western, russian = "«créé\xa0» “Ångström”… ½-½ ±\n", "♘f3 Ход коня 馬\n"
    joined = western.encode("cp1252") + (western + russian).encode("utf-8-sig")
    (tmp_path / "file").write_bytes(joined * 100)
    assert read_text(tmp_path / "file") == (western * 2 + russian) * 100


@pytest.mark.parametrize("lines_before", [0, 1500, 3000])
def test_one_latin_1_accent_survives_among_many_in_utf_8(tmp_path, lines_before):
    before, after = "Ход коня\n" * lines_before, "Ход коня\n" * (3000 - lines_before)
    (tmp_path / "file").write_bytes(before.encode() + b"Jos\xe9\n" + after.encode())
    assert read_text(tmp_path / "file") == f"{before}José\n{after}"


@pytest.mark.parametrize("letter", ["x", "é"])
def test_an_endless_line_is_refused_in_little_memory(tmp_path, letter):
    endless = gzip.compress(letter.encode() * 10**6) * 200
    (tmp_path / "file").write_bytes(gzip.compress(b"a\n") + endless)
    tracemalloc.start()
    with pytest.raises(InputError, match="line 2 is longer than 10,000,000 characters"):
        list(read_lines(tmp_path / "file"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6
