import csv
import io
import random

import pytest

from backprop_course.course.folder import CourseError
from backprop_course.course.lms.gradebook_file import read_gradebook
from backprop_course.course.lms.origins import Sender
from backprop_course.course.lms.spreadsheet import as_text, read_number, write_number
from tests.lms.downloads import CANVAS, MOODLE, PS, rows_of

ADA, ZOE = Sender("canvas", "4417", "okaforada"), Sender("canvas", "4418", "núñezoharazoë")
M_ADA, M_ZOE = Sender("moodle", "30871", "Ada Okafor"), Sender("moodle", "30872", "Zoë Núñez")
GERMAN = """\
ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in52;Ada Okafor;Zur Bewertung abgegeben;Team Eule;20,00;20,00;-;
Teilnehmer/in53;Sam Lee;Zur Bewertung abgegeben;Team 7: Füchse;20,00;20,00;-;Gut
Teilnehmer/in54;Eve Quinn;Zur Bewertung abgegeben;Team 7: Füchse;20,00;20,00;-;
"""


def plain(name):
    return Sender("plain", name, name)


@pytest.fixture
def fill(bare, tmp_path):
    """Fill in a file with totals out of 100; gives its rows, the matching and the remarks."""

    def fill(content, totals, column=None):
        path = tmp_path / "export.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        gradebook = read_gradebook(bare, PS, path, column)
        matching = gradebook.match({sender.lms_id: sender for sender in totals})
        final = {sender.lms_id: total for sender, total in totals.items() if total is not None}
        filled = gradebook.fill(matching, final, 100)
        return gradebook.rows(filled.marks), matching, "\n".join(f"{k}: {v}" for k, v in filled.remarks.items())

    return fill


def resaved(text, change=lambda rows: rows, **dialect):
    out = io.StringIO(newline="")
    csv.writer(out, **dialect).writerows(change(rows_of(text)))
    return out.getvalue()


def test_canvas_gets_only_the_rows_and_the_column_that_change(fill):
    sam, eve = Sender("canvas", "4419", "leesam"), Sender("canvas", "4421", "quinneve")
    rows, matching, remarks = fill(CANVAS, {ADA: 0, ZOE: 87.5, sam: None, eve: 40})
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "ps2_backprop (5521)"],
        ["    Points Possible", "", "", "", "", "100"],
        ["Okafor, Ada", "4417", "00731", "aokafor", "Lab A", "0"],
        ["Núñez-O'Hara, Zoë", "4418", "00732", "znunez", "Lab A", "87.5"],
    ]
    assert "4418 (12.00 to 87.5)" in remarks
    assert "excused: ['4421']" in remarks
    assert [person.lms_id for person in matching.absent] == ["4420"]


def test_moodle_keeps_every_column_and_comment_and_gets_its_own_scale(fill):
    rows, matching, remarks = fill(MOODLE, {M_ADA: 0, M_ZOE: 87.5, Sender("moodle", "30874", "Sam Lee"): 50})
    expected = rows_of(MOODLE)[:3]
    expected[1][4:6], expected[2][4:6] = ["0", "10"], ["8.75", "10"]
    assert rows == expected
    assert "pass over a 0: ['30871']" in remarks
    assert "locked in Moodle: ['30874']" in remarks
    assert [people[0].late for people in matching.people.values()] == [False, True, False]


def test_extra_credit_is_cut_for_moodle_only(fill):
    assert fill(CANVAS, {ADA: 104})[0][-1][-1] == "104"
    rows, _, remarks = fill(MOODLE, {M_ADA: 104})
    assert rows[1][4] == "10"
    assert "Cut to the maximum" in remarks


SAVES = {
    "byte order mark": lambda text: "\ufeff" + text,
    "semicolons and decimal commas": lambda text: resaved(text.replace(".00", "\0"), delimiter=";").replace(
        "\0", ",00"
    ),
    "tabs": lambda text: resaved(text, delimiter="\t"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda text: resaved(text, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "Excel's separator line": lambda text: "sep=;\r\n" + resaved(text, delimiter=";"),
    "title": lambda text: "Marks, spring term\n\n" + text,
    "empty rows": lambda text: resaved(text, lambda rows: [r for row in rows for r in (row, [""] * len(row))]),
    "empty columns": lambda text: resaved(text, lambda rows: [["", *row, "", ""] for row in rows]),
    "short rows": lambda text: text.replace(",\n", "\n"),
    "whole numbers": lambda text: text.replace(".00", ""),
    "formatted ids": lambda text: text.replace(",4417,", ',"4,417",').replace(",4418,", ",4418.0,"),
    "row of averages": lambda text: text + "Average,,,,,55\n",
    "header repeated": lambda text: text + text,
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
@pytest.mark.parametrize(
    ("text", "totals"), [(CANVAS, {ADA: 61, ZOE: 87.5}), (MOODLE, {M_ADA: 61, M_ZOE: 87.5})], ids="CM"
)
def test_a_spreadsheets_save_gives_the_same_file(fill, text, totals, save):
    assert fill(save(text), totals)[0] == fill(text, totals)[0]


def test_canvas_with_split_names_and_no_points_row(fill):
    rows, *_ = fill("LastName,FirstName,ID,Section,Notes,Homework 2 (7)\nOkafor,Ada,4417,A,x,\n", {ADA: 61})
    assert rows == [["LastName", "FirstName", "ID", "Section", "Homework 2 (7)"], ["Okafor", "Ada", "4417", "A", "61"]]


@pytest.mark.parametrize(
    ("titles", "column", "chosen"),
    [
        (["Problem Set 1 (5520)"], None, None),
        (["Problem Set 1 (5520)", "Problem Set 2: Backprop (5521)"], None, "Problem Set 2: Backprop (5521)"),
        (["PS1 (1)", "PS2: Backprop (2)"], None, "PS2: Backprop (2)"),
        (["ps2_backprop resit (1)", "ps2_backprop (2)"], None, "ps2_backprop (2)"),
        (["Homework 1 (8)", "Homework 11 (9)"], "homework 1", "Homework 1 (8)"),
        (["Homework (8)", "Homework (9)"], "9", "Homework (9)"),
        (["Homework (8)", "Homework (9)"], "Homework (8)", "Homework (8)"),
        (["Homework (8)", "Homework (9)"], "Homework", None),
        (["Homework 1 (8)", "Homework 2 (9)"], None, None),
        (["ps1_neuron (8)"], None, None),
        (["Homework (8)"], "Quiz", None),
    ],
)
def test_the_canvas_column_is_never_a_guess_among_several(fill, titles, column, chosen):
    text = f"Student,ID,Section,{','.join(titles)}\nAda,4417,A\n"
    if chosen:
        assert fill(text, {ADA: 1}, column)[0][0][-1] == chosen
    else:
        with pytest.raises(CourseError, match="--column"):
            fill(text, {ADA: 1}, column)


@pytest.mark.parametrize(
    ("text", "name", "found"),
    [
        (CANVAS, "AOkafor", "4417"),
        (CANVAS, "00732", "4418"),
        (CANVAS, "zoe_nunez_ohara", "4418"),
        (CANVAS, "slee2", "4420"),
        (CANVAS, "Sam Lee", None),
        (CANVAS, "ada", None),
        (MOODLE, "sam1", "30873"),
        (MOODLE, "Okafor, Ada", "30871"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_plain_work_is_matched_by_login_or_by_a_full_name_that_is_unique(fill, text, name, found):
    _, matching, _ = fill(text, {plain(name): 1})
    assert [person.lms_id for person in matching.people.get(name, [])] == ([found] if found else [])
    assert (name in matching.unmatched) == (matching.absent is None) == (found is None)


def test_two_submissions_for_one_row_fill_neither(fill):
    rows, matching, _ = fill(CANVAS, {ADA: 10, plain("aokafor"): 90, ZOE: 5})
    assert [row[1] for row in rows[2:]] == ["4418"]
    assert set(matching.unmatched) == {"4417", "aokafor"}


def test_ids_of_one_kind_are_not_taken_for_another(fill):
    strangers = {Sender("canvas", "4417", "anon", anonymous=True): 1, Sender("moodle", "4418", "Ada Okafor"): 1}
    assert not fill(CANVAS, strangers)[1].people


def test_a_canvas_groups_other_members_are_left_to_canvas(fill):
    rows, matching, remarks = fill(CANVAS, {Sender("canvas", "4417", "teamowl"): 80})
    assert len(rows) == 3
    assert "group" in remarks
    assert matching.absent is None


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        "Identifier;Full name;Status;Group;Grade;Maximum grade;Last modified (grade);Feedback comments"
        + GERMAN[GERMAN.index("\n") :],
    ],
    ids=["German", "English"],
)
def test_a_moodle_groups_mark_goes_to_its_members_and_not_to_the_participant_of_its_number(fill, text):
    rows, matching, _ = fill(text, {Sender("moodle", "52", "Team 7 Füchse"): 42.5, Sender("moodle", "53", "Gone"): 1})
    assert [(row[0], row[4], row[-1]) for row in rows[1:]] == [
        ("Teilnehmer/in53", "8.5", "Gut"),
        ("Teilnehmer/in54", "8.5", ""),
    ]
    assert list(matching.unmatched) == ["53"]


def test_moodle_groups_of_nearly_one_name_stay_apart(fill):
    text = GERMAN.replace("Team Eule", "Team 1.1").replace("Team 7: Füchse", "Team 11")
    assert [row[1] for row in fill(text, {Sender("moodle", "9", "Team 1.1"): 1})[0][1:]] == ["Ada Okafor"]
    assert not fill(text, {Sender("moodle", "9", "Team 1 1"): 1})[1].people


def test_an_anonymous_worksheet_in_another_language(fill):
    text = "Identificador,Estado,Calificación,Calificación máxima,Se puede cambiar,Última modificación\n"
    text += 'Participante30871,Enviado,,"100,00",Sí,-\n'
    assert fill(text, {Sender("moodle", "30871", "Participante"): 8.5})[0][1][:3] == [
        "Participante30871",
        "Enviado",
        "8.5",
    ]


def test_names_stay_text(fill):
    assert fill(CANVAS.replace("Okafor, Ada", "=1+1"), {ADA: 1})[0][-1][0] == "'=1+1"
    assert fill(MOODLE.replace("Ada Okafor", "@SUM(1)"), {M_ADA: 1})[0][-1][1] == "'@SUM(1)"
    assert [as_text(cell) for cell in ("\t=1", "-1+2", "-", "Ada")] == ["'\t=1", "'-1+2", "-", "Ada"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "neither"),
        (b"name,mark\nAda,1\n", "neither"),
        (CANVAS.encode("utf-16"), "CSV UTF-8"),
        (CANVAS.encode("cp1252"), "CSV UTF-8"),
        (MOODLE.encode("cp1252"), "CSV UTF-8"),
        (CANVAS.replace("4418", "1.23457E+14"), "Núñez.*1.23457E"),
        (CANVAS.replace("4418", "4417"), "two different rows"),
        (CANVAS.replace("100.00,(", '"1,000",('), "'1,000' is not a clear number"),
        (CANVAS.replace('"Lee, Sam"', "Lee, Sam"), "more cells than the header"),
        ("Student,ID,Section\nAda,1,A\n", "no assignment's column"),
        (MOODLE.replace("Maximum grade", "Scale"), "not on a scale"),
        (MOODLE.replace("Last modified (grade)", "Other"), "Last modified"),
        (b"0" * 20_000_001, "20 MB at most"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_file_that_is_unclear_is_refused_with_its_cause(fill, content, message):
    with pytest.raises(CourseError, match=message):
        fill(content, {ADA: 1})


def test_numbers_survive_either_decimal_mark():
    rng = random.Random(0)
    for value in [0, 10, 100, *(round(rng.uniform(0, 1200), rng.randrange(3)) for _ in range(300))]:
        assert read_number(write_number(value)) == read_number(write_number(value).replace(".", ",")) == value
    assert (
        read_number("1,000.00")
        == read_number("1.000,00")
        == read_number("1\u202f000")
        == read_number("1,00E+03")
        == 1000
    )
    assert read_number("1.000") is read_number("EX") is read_number("") is None
