import random
import unicodedata
import zipfile

import pytest

from backprop_course.course.folder import CourseError
from backprop_course.course.lms import download, unpacking
from backprop_course.course.lms.intake import import_download
from backprop_course.course.lms.origins import ids_of_other_assignments, origin
from tests.lms.downloads import PS, tree, write_folder, write_zip, zipped


@pytest.fixture
def take(bare, tmp_path):
    """Import a zip of these files, and give the notes."""

    def take(files, name="download.zip", assignment=PS):
        return "\n".join(import_download(bare, assignment, write_zip(tmp_path / name, files)))

    return take


def submitted(course):
    """The text of each file, by student id and name."""
    folders = (course.root / "submitted").glob(f"[!.]*/{PS}")
    return {f.parent.name: {name: data.decode("latin-1") for name, data in tree(f).items()} for f in folders}


@pytest.mark.parametrize(
    ("entry", "student", "file"),
    [
        ("okaforada_4417_90213_hw.ipynb", "okaforada-4417", "hw.ipynb"),
        ("okaforada_LATE_4417_90213_hw-1.ipynb", "okaforada-4417", "hw-1.ipynb"),
        ("núñezoharazoë_4418_90214_my hw (é).ipynb", "núñezoharazoë-4418", "my hw (é).ipynb"),
        ("okaforada_4417_90213_20271234_hw.ipynb", "okaforada-4417", "20271234_hw.ipynb"),
        ("team_7_4417_90213_hw.ipynb", "team_7-4417", "hw.ipynb"),
        ("anon_k3Zp9_90213_hw.ipynb", "anon-k3Zp9", "hw.ipynb"),
        ("LATE_anon_12345_90213_hw.ipynb", "anon-12345", "hw.ipynb"),
        ("okaforada_4417_link.html", "okaforada-4417", "link.html"),
        ("submissions/okaforada_4417_90213_hw.ipynb", "okaforada-4417", "hw.ipynb"),
        ("Ada Okafor_30871_assignsubmission_file/hw.ipynb", "Ada-Okafor-30871", "hw.ipynb"),
        ("Ada Okafor_30871_assignsubmission_file_/work/hw.ipynb", "Ada-Okafor-30871", "work/hw.ipynb"),
        ("Ada Okafor_30871_assignsubmission_file_a_1_2_hw.ipynb", "Ada-Okafor-30871", "a_1_2_hw.ipynb"),
        ("ML 101/Teilnehmer_in_30871_assignsubmission_file/hw.ipynb", "Teilnehmer_in-30871", "hw.ipynb"),
        ("Default group_assignsubmission_file/hw.ipynb", "Default-group", "hw.ipynb"),
        ("Ada_30871_assignsubmission_onlinetext/onlinetext.html", "Ada-30871", "onlinetext.html"),
        ("Ada_30871_assignsubmission_file\\hw.ipynb", "Ada-30871", "hw.ipynb"),
        ("ada.ipynb", "ada", "ada.ipynb"),
        ("ps2_backprop_ada.ipynb", "ada", "ps2_backprop_ada.ipynb"),
        ("class/Ada Okafor - PS2 Backprop (1).ipynb", "Ada-Okafor", "Ada Okafor - PS2 Backprop (1).ipynb"),
        ("class/ada/ps2_backprop.ipynb", "ada", "ps2_backprop.ipynb"),
        ("submitted/ada/ps2_backprop/ps2_backprop.ipynb", "ada", "ps2_backprop.ipynb"),
        (unicodedata.normalize("NFD", "zoë.ipynb"), "zoë", "zoë.ipynb"),
        ("Ada_1_assignsubmission_file/what?: aux.ipynb", "Ada-1", "what__ aux.ipynb"),
    ],
)
def test_a_name_tells_whose_file_it_is(bare, take, entry, student, file):
    take({entry: "work"})
    assert submitted(bare) == {student: {file: "work"}}
    assert origin(bare, PS, student).late == ("LATE" in entry)


def test_numbers_in_a_group_or_file_name_are_not_taken_for_ids(bare, take):
    take(
        {
            "okaforada_17_90213_hw.ipynb": "a",
            "leesam_18_90300_2027_hw.ipynb": "b",
            "cohort_2027_19_90100_hw.ipynb": "c",
            "lab_101_LATE_20_90400_7_hw.ipynb": "d",
        }
    )
    assert {origin(bare, PS, student).lms_id for student in submitted(bare)} == {"17", "18", "19", "20"}


@pytest.mark.parametrize(
    "names", [["ada_2027_11_3.ipynb", "ben_2027_11_4.ipynb"], ["hw_2027_11_ada.ipynb", "hw_2027_11_ben.ipynb"]]
)
def test_dated_names_are_not_taken_for_canvas(bare, take, names):
    assert "plain download: 2 new" in take(dict.fromkeys(names, "work"))


@pytest.mark.parametrize(
    "names",
    [
        ["leesam_4419_1001_hw.ipynb", "leesam_4420_1002_hw.ipynb"],
        ["leesam_4419_1001_hw.ipynb", "quinneve_4420_1001_hw.ipynb"],  # a group's one file, graded individually
        ["Sam Lee_1_assignsubmission_file/hw.ipynb", "Sam Lee_2_assignsubmission_file/hw.ipynb"],
        ["Sam Lee/hw.ipynb", "sam-lee/hw.ipynb"],
        ["李明.ipynb", "王芳.ipynb"],
        ["ps2_backprop.ipynb", "ps2_backprop (1).ipynb"],
    ],
)
def test_two_students_never_share_a_folder(bare, take, names):
    take({name: str(index) for index, name in enumerate(names)})
    before = submitted(bare)
    assert sorted(list(files.values()) for files in before.values()) == [["0"], ["1"]]
    assert len({student.casefold() for student in before}) == 2
    take({name: str(index) for index, name in reversed(list(enumerate(names)))})
    assert submitted(bare) == before


def test_one_dated_name_among_plain_ones_is_plain_too(take):
    assert "plain download: 3 new" in take(dict.fromkeys(["ada_2027_11_3.ipynb", "ben.ipynb", "cy.ipynb"], "work"))


def test_a_file_beside_the_class_folder_does_not_make_it_a_student(bare, take):
    assert "roll.csv" in take({"roll.csv": "", "class/ada.ipynb": "a", "class/ben/hw.ipynb": "b"})
    assert set(submitted(bare)) == {"ada", "ben"}


def test_a_folder_gives_what_its_zip_gives_and_is_left_alone(bare, tmp_path):
    files = {"ada/hw.ipynb": "a", "ada/data/x.csv": "x", "ben.ipynb": "b", "ben.pdf": "p", "README.txt": "r"}
    litter = ["__MACOSX/ada/._hw.ipynb", "._ben.ipynb", ".DS_Store", "ada/.ipynb_checkpoints/hw-checkpoint.ipynb"]
    folder = write_folder(tmp_path / "class", files | dict.fromkeys(litter, "litter"))
    before = tree(folder)
    notes = import_download(bare, PS, folder)
    assert submitted(bare) == {"ada": {"hw.ipynb": "a", "data/x.csv": "x"}, "ben": {"ben.ipynb": "b", "ben.pdf": "p"}}
    assert notes[-1] == "Not imported, as they name no student: README.txt."
    assert tree(folder) == before
    assert "2 unchanged" in import_download(bare, PS, write_zip(tmp_path / "class.zip", before))[0]


def test_a_students_zip_is_kept_and_its_notebooks_unpacked(bare, take):
    inner = zipped(
        {"c/hw.ipynb": "a", "c/big.npy": "x", "__MACOSX/c/._hw.ipynb": "", "more.zip": zipped({"b.ipynb": "b"})}
    )
    take({"okaforada_4417_90213_all.zip": inner})
    files = submitted(bare)["okaforada-4417"]
    assert files.pop("all.zip") == inner.decode("latin-1")
    assert {name for name in files if name.endswith(".ipynb")} == {
        "all.zip.contents/c/hw.ipynb",
        "all.zip.contents/more.zip.contents/b.ipynb",
    }
    assert "all.zip.contents/c/big.npy" not in files


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"not a zip", "may be damaged"),
        (zipped({"../../../out.ipynb": "x"}), "points outside"),
        (zipped({"big.ipynb": "0" * 30_000}), "may hold"),
        (zipped({f"{n}.ipynb": "" for n in range(201)}), "over 200"),
    ],
    ids=["damaged", "escaping", "large", "many"],
)
def test_one_students_bad_zip_does_not_stop_the_class(bare, take, monkeypatch, tmp_path, content, problem):
    monkeypatch.setattr(unpacking, "MAX_SUBMISSION_BYTES", 25_000)
    assert problem in take({"ada.zip": content, "ben.ipynb": "b"})
    assert problem in origin(bare, PS, "ada").problems[0]
    assert submitted(bare) == {"ada": {"ada.zip": content.decode("latin-1")}, "ben": {"ben.ipynb": "b"}}
    assert not list(tmp_path.rglob("out.ipynb"))


def test_a_resubmission_replaces_the_work_and_keeps_the_old(bare, take):
    take({"okaforada_4417_100_hw.ipynb": "first", "leesam_4419_101_hw.ipynb": "sam"})
    notes = take({"okaforada_LATE_4417_200_hw-1.ipynb": "second", "leesam_4419_101_hw.ipynb": "sam"})
    assert "1 resubmitted, 1 unchanged" in notes
    assert submitted(bare)["okaforada-4417"] == {"hw-1.ipynb": "second"}
    assert tree(bare.root / "submitted/.imports/okaforada-4417" / PS / "earlier") == {"1/hw.ipynb": b"first"}
    assert origin(bare, PS, "okaforada-4417").late


def test_a_repeated_download_keeps_the_instructors_repair_and_follows_the_late_marker(bare, take):
    take({"okaforada_LATE_4417_100_hw.ipynb": "broken"})
    (bare.root / "submitted/okaforada-4417" / PS / "hw.ipynb").write_text("repaired", encoding="utf-8")
    take({"okaforada_4417_100_hw.ipynb": "broken"})  # after an extension in Canvas
    assert submitted(bare) == {"okaforada-4417": {"hw.ipynb": "repaired"}}
    assert not origin(bare, PS, "okaforada-4417").late


def test_an_old_download_does_not_undo_a_resubmission(bare, take, tmp_path):
    name = "Ada_1_assignsubmission_file/hw.ipynb"
    take({name: "first"}, "old.zip")
    take({name: "second"})
    assert "Newer work" in import_download(bare, PS, tmp_path / "old.zip")[1]
    assert submitted(bare) == {"Ada-1": {"hw.ipynb": "second"}}

    take({zipfile.ZipInfo(name, (2030, 1, 1, 0, 0, 0)): "first"})  # but the student may go back to it
    assert submitted(bare) == {"Ada-1": {"hw.ipynb": "first"}}


def test_canvas_file_ids_tell_an_old_download_that_was_never_imported(bare, take):
    take({"okaforada_4417_200_hw-1.ipynb": "second"})
    take({"okaforada_4417_100_hw.ipynb": "first"})
    assert submitted(bare) == {"okaforada-4417": {"hw-1.ipynb": "second"}}


def test_someone_missing_from_a_later_download_is_kept_and_named(bare, take):
    take({"okaforada_4417_100_hw.ipynb": "a"})
    assert "not in this download, and kept: okaforada-4417" in take({"leesam_4419_101_hw.ipynb": "s"})
    assert len(submitted(bare)) == 2


@pytest.mark.parametrize(
    ("before", "after", "lms_id"),
    [
        ("okaforada_4417_100_hw.ipynb", "smithada_4417_100_hw.ipynb", "4417"),
        ("anon_k3Zp9_100_hw.ipynb", "okaforada_4417_100_hw.ipynb", "4417"),
        ("teamowl_4417_100_hw.ipynb", "teamowl_4418_100_hw.ipynb", "4418"),
        ("Participant_7_assignsubmission_file/hw.ipynb", "Ada Okafor_7_assignsubmission_file/hw.ipynb", "7"),
    ],
)
def test_an_id_outlasts_a_change_of_name(bare, take, before, after, lms_id):
    take({before: "work"})
    (student,) = submitted(bare)
    take({after: "work"})
    assert list(submitted(bare)) == [student]
    assert origin(bare, PS, student).lms_id == lms_id


def test_work_sent_by_email_keeps_its_place_in_the_lms(bare, take, tmp_path):
    take({"okaforada_4417_100_hw.ipynb": "broken"})
    import_download(bare, PS, write_folder(tmp_path, {"okaforada-4417.ipynb": "sent"}) / "okaforada-4417.ipynb")
    take({"okaforada_4417_100_hw.ipynb": "broken", "leesam_4419_101_hw.ipynb": "s"})
    assert submitted(bare)["okaforada-4417"] == {"okaforada-4417.ipynb": "sent"}
    assert origin(bare, PS, "okaforada-4417").lms == "canvas"


def test_work_from_the_exchange_is_kept_when_replaced(bare, take):
    write_folder(bare.root / "submitted/ada" / PS, {"hw.ipynb": "collected"})
    take({"ada.ipynb": "sent"})
    assert b"collected" in tree(bare.root / "submitted/.imports").values()


def test_only_nbgraders_own_layout_supplies_a_timestamp(bare, take):
    take({"Ada_1_assignsubmission_file/timestamp.txt": "2000-01-01"})
    take(
        {
            f"ben/{PS}/timestamp.txt": "t",
            f"ben/{PS}/hw.ipynb": "b",
            "ben/ps1_neuron/x.ipynb": "",
            "cy/timestamp.txt": "t",
        }
    )
    assert submitted(bare) == {
        "Ada-1": {"uploaded-timestamp.txt": "2000-01-01"},
        "ben": {"timestamp.txt": "t", "hw.ipynb": "b"},
        "cy": {"uploaded-timestamp.txt": "t"},
    }


def test_a_link_is_not_followed(bare, tmp_path):
    folder = write_folder(tmp_path / "class", {"ben.ipynb": "b"})
    try:
        (folder / "ada.ipynb").symlink_to(folder / "ben.ipynb")
    except OSError:
        pytest.skip("this account may not make links")
    assert "is a link" in import_download(bare, PS, folder)[-1]
    assert submitted(bare)["ada"] == {}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../ada.ipynb": "x"}, "points outside"),
        ({"a\\..\\..\\ada.ipynb": "x"}, "points outside"),
        ({"/ada.ipynb": "x"}, "points outside"),
        ({"C:ada.ipynb": "x"}, "points outside"),
        ({"ada.ipynb": "0" * 2001}, "unpacks to more"),
        ({f"{n}.ipynb": "" for n in range(11)}, "more than 10 files"),
        ({"notes.txt": ""}, "holds no notebooks"),
        ({}, "holds no notebooks"),
        ({f"s_{n}_9{n}_ps1_neuron.ipynb": "" for n in range(1, 5)}, "seems to be for ps1_neuron"),
        ({"submissions.zip": zipped({"a_1_10_hw.ipynb": "", "b_2_11_hw.ipynb": ""})}, "Give that zip"),
    ],
)
def test_a_refused_download_changes_nothing(bare, take, monkeypatch, files, message):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 2000)
    monkeypatch.setattr(download, "MAX_FILES", 10)
    take({"ben.ipynb": "b"})
    before = tree(bare.root)
    with pytest.raises(CourseError, match=message):
        take(files)
    assert tree(bare.root) == before


def test_a_download_damaged_at_any_byte_is_refused_whole_or_read_rightly(bare, tmp_path):
    whole, rng, refused = zipped({"ada.ipynb": "a" * 99, "ben.ipynb": "b" * 99}), random.Random(0), 0
    for index in range(len(whole)):
        (tmp_path / "d.zip").write_bytes(whole[:index] + bytes([rng.randrange(256)]) + whole[index + 1 :])
        try:
            import_download(bare, PS, tmp_path / "d.zip")
        except CourseError:
            refused += 1
        assert {text for files in submitted(bare).values() for text in files.values()} <= {"a" * 99, "b" * 99}
    assert refused > 50


def test_what_is_no_download_is_refused(bare, tmp_path):
    (bare.root / "submitted").mkdir()
    for path, message in [
        (tmp_path / "x.zip", "does not exist"),
        (bare.root, "overlaps"),
        (bare.root / "submitted", "overlaps"),
    ]:
        with pytest.raises(CourseError, match=message):
            import_download(bare, PS, path)


def test_ids_that_hold_for_one_assignment_are_not_missed_in_the_next(bare, take):
    take({"Ada_1_assignsubmission_file/hw.ipynb": ""}, assignment="ps1_neuron")
    take({"leesam_4419_10_hw.ipynb": "", "quinneve_4421_11_hw.ipynb": ""}, assignment="ps1_neuron")
    take({"smitheve_4421_20_hw.ipynb": ""})
    assert ids_of_other_assignments(bare, PS) == {"Ada-1", "quinneve-4421"}


@pytest.mark.parametrize("seed", range(10))
def test_no_version_of_any_file_is_ever_lost(bare, take, seed):
    rng, everything, latest = random.Random(seed), set(), {}
    pieces = ["a", "A", "é", " ", ".", "_", "?", "*", "7", "con", "x" * 200, "/", "李"]
    for turn in range(4):
        files = {}
        for student in rng.sample(range(1, 6), 3):
            names = {"f" + "".join(rng.choices(pieces, k=3)) + "g.ipynb" for _ in range(3)}
            sent = {name: f"{turn} {student} {index}" for index, name in enumerate(sorted(names)) if "/../" not in name}
            files |= {f"Sam Lee_{student}_assignsubmission_file/{name}": text for name, text in sent.items()}
            latest[f"Sam-Lee-{student}"] = set(sent.values())
        take(files)
        everything |= {text.encode() for text in files.values()}
        assert {student: set(found.values()) for student, found in submitted(bare).items()} == latest
    assert everything <= set(tree(bare.root / "submitted").values())
