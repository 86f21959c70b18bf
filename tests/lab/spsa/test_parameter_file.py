import pytest

from core.errors import InputError
from lab.spsa.parameter_file import read_spsa_parameters
from lab.spsa.parameters import Parameter, own_tunables
from lab.spsa.schedule import Schedule

MARGIN = Parameter("Margin", "int", 100, 0, 400, 10, 0.002)


@pytest.mark.parametrize(
    "text",
    [
        "Margin, int, 100, 0, 400, 10, 0.002",
        "Margin,100,0,400,10,0.002",
        "\ufeff# mine\r\n\r\nMargin, INT, 100.0, 0.0, 400.0, 10.0, 2e-3,\r\n",
        "name;type;start;min;max;c_end;r_end\nMargin;int;100;0;400;10;0,002",
        '"Margin"\tint\t100\t0\t400\t10\t0.002',
        "# name, min, max and so on\n```\nMargin, int, 100, 0, 400, 10, 0.002\n```",
        'My tune\nMargin,int,100,0,400,10,"0,002"',
        "name,type,start,min,max,r_end,c_end\nMargin,int,100,0,400,0.002,10",
        "# name, int|float, min, max, start, c_end, r_end\nMargin, int, 0, 400, 100, 10, 0.002",
        "# name, int|float, start, min, max, c_end, r_end\nMargin, 100, 0, 400, 10, 0.002",
        "R end;Max;Min;Notes;C end;Default;Parameter\n0,002;400;0;mine;10;100;Margin",
        'name,start,min,max,"c\nend",r_end,notes\nMargin,100,0,400,10,0.002,"was\n1,2,3"',
        '# a lone "\n"Margin",100,0,400,10,0.002',
        "Name,Curr,Start,Min,Max,C,C_end,R,R_end\nMargin,97.5,100,0,400,12,10,0.004,0.002",
    ],
)
def test_parameter_lines_are_read_as_people_write_them(tmp_path, text):
    (tmp_path / "lines").write_bytes(text.encode())
    assert read_spsa_parameters(tmp_path / "lines") == [MARGIN]


def test_a_quoted_name_may_be_broken_over_lines(tmp_path):
    rows = '"Futility\nMargin",int,100,0,400,10,0.002\n'
    (tmp_path / "lines").write_text(rows)
    assert [each.name for each in read_spsa_parameters(tmp_path / "lines")] == ["Futility Margin"]
    (tmp_path / "lines").write_text(rows + '"x,int,1,0,4,1,0.1\n"y",int,1,0,4,1,0.1')
    with pytest.raises(InputError, match="lines:3: expected name"):
        read_spsa_parameters(tmp_path / "lines")


def test_lines_read_back_as_written(tmp_path):
    parameters = [*own_tunables(), Parameter("Two, Words", "float", -0.25, -1, 1.5, 0.05, 1e-5)]
    (tmp_path / "lines").write_text("\n".join(each.line() for each in parameters))
    assert read_spsa_parameters(tmp_path / "lines") == parameters


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x, int, 1, 0, 4, 1", "expected name"),
        (", int, 1, 0, 4, 1, 0.1", "expected name"),
        ("x, int, 5, 0, 4, 1, 0.1", "a start between"),
        ("x, int, 1, 2, 0, 1, 0.1", "a min below its max"),
        ("x, float, 1, 0, 4, 0, 0.1", "above 0"),
        ("x;int;1.000;0;4.000;1;0,1", "both points and commas"),
        ("name, min, max, start, c_end", "no column r_end"),
        ("x, double, 1, 0, 4, 1, 0.1", "must be int or float"),
        ("x int 1 0 4 1 0.1", "expected name"),
        ("x, int, nan, 0, 4, 1, 0.1", "not a number"),
        ("x, 1, 0.5, 4, 1, 0.1", "or the type float"),
        ("margin, int, 1, 0, 4, 1, 0.1", "given twice"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "lines").write_text(f"{MARGIN.line()}\n{line}")
    with pytest.raises(InputError, match=f"lines:2: .*{message}"):
        read_spsa_parameters(tmp_path / "lines")


@pytest.mark.parametrize(
    ("line", "sides"),
    [
        ("x,int,3,1,6,0,0.002", {2, 3, 4}),
        ("x,int,3,3,3,1,0.002", {3}),
        ("x,int,2.5,1.5,3.5,9,0.002", {2, 3}),
    ],
)
def test_what_openbench_accepts_is_tuned_within_its_range(tmp_path, line, sides):
    (tmp_path / "lines").write_text(line)
    schedule = Schedule(read_spsa_parameters(tmp_path / "lines"), 50, seed=1)
    played = [schedule.perturbation([3], iteration) for iteration in range(1, 51)]
    assert {value for each in played for value in each.plus + each.minus} == sides
