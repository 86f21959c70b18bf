import sys

import pytest

import uci_main
from core.errors import InputError
from lab.uci.limits import GoLimits, TimeControl
from lab.uci.spec import parse_engine


@pytest.mark.parametrize("text", ["self", "name=new", "self option.Hash=1", "cmd=self"])
def test_without_a_program_it_is_taipan(text):
    assert parse_engine(text).command() == [sys.executable, uci_main.__file__]


def test_a_bare_path_keeps_its_spaces_and_apostrophes():
    assert parse_engine(r"C:\Bob's Engines\sf.exe").program == r"C:\Bob's Engines\sf.exe"


def test_quotes_keep_spaces_and_backslashes_survive():
    spec = parse_engine(
        r'cmd="C:\My Engines\new.exe" arg=-x arg="a b" dir=D:\t#1\ name=A=B proto=uci '
        r'"option.Move Overhead=5" option.SyzygyPath="\\host\tb" st=0.25 nodes=9 depth=4'
    )
    assert (spec.program, spec.arguments) == (r"C:\My Engines\new.exe", ("-x", "a b"))
    assert (spec.folder, spec.name) == ("D:\\t#1\\", "A=B")
    assert spec.options == {"Move Overhead": "5", "SyzygyPath": r"\\host\tb"}
    assert spec.limits == GoLimits(movetime=250, nodes=9, depth=4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cmd=a colour=red", "colour="),
        ("option.Move Overhead=5", "quotes"),
        ('name="open', "quotation"),
        ("name='open", "quotation"),
        ("nodes=0", "nodes="),
        ("depth=1.5", "depth="),
        ("st=nan", "st="),
        ("tc=fast", "time control"),
        ("tc=1 st=1", "not both"),
        ("name=a name=b", "twice"),
        ("option.Hash=1\nquit", "one line"),
        ("", "one line"),
    ],
)
def test_bad_words_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_engine(text)


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("5+0.05", TimeControl(5, 0.05)),
        ("40/60", TimeControl(60, 0, 40)),
        ("40/1:30+.5", TimeControl(90, 0.5, 40)),
        ("0+1", TimeControl(0, 1)),
    ],
)
def test_time_controls(text, control):
    assert TimeControl.parse(text) == control == TimeControl.parse(str(control))


def test_an_engines_own_limits_go_before_the_general_ones():
    general = GoLimits(TimeControl(5), depth=9)
    assert GoLimits(movetime=10, nodes=5).over(general) == GoLimits(None, 10, 5, 9)
    assert GoLimits(depth=2).over(general) == GoLimits(TimeControl(5), depth=2)


def test_only_files_that_the_engine_reads_travel(tmp_path):
    (tmp_path / "a").write_text("")
    spec = parse_engine(f'dir="{tmp_path}" option.EvalFile=a "option.Debug Log File=a"')
    assert spec.files == {"EvalFile": str(tmp_path / "a")}


@pytest.mark.parametrize(
    ("text", "program", "name"),
    [
        ("name=O'Brien", "self", "O'Brien"),
        ("cmd=/home/o'neil/sf name=O'Neil", "/home/o'neil/sf", "O'Neil"),
        ("cmd=Jones' name=l'\xe9t\xe9", "Jones'", "l'\xe9t\xe9"),
        ("cmd='/o'neil/my sf' 'name=Bob's best'", "/o'neil/my sf", "Bob's best"),
        ("cmd=/opt/'My Engines'/sf name=\"'t Hooft\"", "/opt/My Engines/sf", "'t Hooft"),
        ("name='a \"b\"' option.'Move Overhead'=20", "self", 'a "b"'),
    ],
)
def test_an_apostrophe_inside_a_word_is_a_letter(text, program, name):
    spec = parse_engine(text)
    assert (spec.program, spec.name) == (program, name)


def test_tc_inf_lifts_the_clock_of_the_match_and_the_default_one():
    clock = GoLimits(TimeControl(5))
    assert parse_engine("tc=inf nodes=9").with_limits(clock, clock).limits == GoLimits(nodes=9)
    assert parse_engine("nodes=9").with_limits(clock, clock).limits.clock == TimeControl(5)
    with pytest.raises(InputError, match="no clock, so it needs nodes"):
        parse_engine("tc=infinite").with_limits(GoLimits(), clock)
