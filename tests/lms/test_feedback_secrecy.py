"""Every route to feedback gives the same page, and no page holds a hidden test, its data, a rubric or a solution."""

import sys

import pytest
from nbgrader.apps.api import NbGraderAPI

from backprop_course.checks import REPORT_MIME
from backprop_course.course.export import export
from tests.lms import quiz
from tests.lms.downloads import tree, unzip, write_folder
from tests.lms.quiz import DELTA, QUIZ, SECRETS, SLOPE_AT_A, mark, work
from tests.support.course import backprop, run

TRUST = [] if sys.platform == "linux" else ["--trust-submissions"]
# The text of the running test cell, which a student's function can reach through `In` or as a traceback does.
PEEK = """
    import inspect
    frames = inspect.stack(context=20)
    text = " ".join([*In, *(line for frame in frames[1:] for line in frame.code_context or [] if "HIDDEN" in line)])
"""
FORGED = f"""
    finding = dict(step=text, layer=text, mistake=text, message=text, lesson=text)
    report = dict(exercise="output_delta", step=None, seed=0, passed=False, attempted=True, findings=[finding])
    display({{"{REPORT_MIME}": report}}, raw=True)
"""


def peeking(then):
    return {"output_delta": f"{DELTA}{PEEK}    {then}", "by_hand": f"def by_hand():{PEEK}    {then}"}


ANSWERS = {
    "slip": SLOPE_AT_A | {"by_hand": "def by_hand():\n    return {'z': 7.0}"},
    "prints": peeking("print(text)"),
    "raises": peeking("raise ValueError(text)"),
    "exits": peeking("raise KeyboardInterrupt(text)"),
    "returns": peeking("return text"),
    "displays": peeking(FORGED),
    "writes": peeking("open('notes.html', 'w').write(text)"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = quiz.make_course(tmp_path_factory.mktemp("secrecy"))
    for student, answers in ANSWERS.items():
        from_exchange = {"timestamp.txt": "2027-01-01 12:00:00.000000 UTC", "submission_secret.txt": student}
        notebook = {f"{QUIZ}.ipynb": work(course, answers, added="print(In)")}
        write_folder(course.root / "submitted" / student / QUIZ, notebook | from_exchange)
    backprop("grade", QUIZ, *TRUST, cwd=course.root, timeout=600)
    mark(course, "slip", 2, "Say <b>why</b>: W*a*2.")
    export(course, QUIZ, gradebook=None, column=None, out=None)
    return course


@pytest.fixture(scope="module")
def pages(graded):
    found = unzip(graded.root / "exports" / QUIZ / "feedback.zip")
    return {name.removesuffix(".html"): page.decode() for name, page in found.items()}


def leaked(contents):
    return [secret for secret in SECRETS for content in contents if secret.encode() in content]


def test_the_page_has_marks_diagnosis_and_comment(pages):
    for text in ("<strong>2</strong> / 10", "σ′ taken at a", "it takes z", "Say &lt;b&gt;why&lt;/b&gt;: W*a*2."):
        assert text in pages["slip"]


@pytest.mark.parametrize("student", ANSWERS)
def test_the_page_has_no_secret_though_the_graded_notebook_has(graded, pages, student):
    assert leaked(tree(graded.root / "autograded" / student).values())
    assert not leaked([pages[student].encode()])


def test_nbgraders_own_commands_give_the_same_pages(graded, pages, tmp_path):
    done = run("nbgrader", "generate_feedback", QUIZ, "--force", cwd=graded.root)
    assert done.returncode == 0, done.stdout
    for student, page in pages.items():
        assert (graded.root / "feedback" / student / QUIZ / f"{QUIZ}.html").read_text(encoding="utf-8") == page
    assert not leaked(tree(graded.root / "feedback").values())

    if sys.platform != "win32":  # which has no exchange
        done = run("nbgrader", "release_feedback", QUIZ, "--course=c", f"--Exchange.root={tmp_path}", cwd=graded.root)
        assert sorted(page.decode() for page in tree(tmp_path).values()) == sorted(pages.values()), done.stdout


def test_formgraders_button_gives_the_same_page(graded, pages):
    outcome = NbGraderAPI(graded.directory, config=graded.config).generate_feedback(QUIZ, "slip")
    assert outcome["success"], outcome
    assert (graded.root / "feedback/slip" / QUIZ / f"{QUIZ}.html").read_text(encoding="utf-8") == pages["slip"]


def test_plain_autograde_then_generate_feedback(tmp_path):
    course = quiz.make_course(tmp_path)
    write_folder(
        tmp_path / "submitted/ada" / QUIZ,
        {f"{QUIZ}.ipynb": work(course, ANSWERS["writes"] | {"output_delta": SLOPE_AT_A["output_delta"]})},
    )
    for command in (
        ["autograde", QUIZ, *(["--Grading.trust_submissions=True"] if TRUST else [])],
        ["generate_feedback", QUIZ],
    ):
        done = run("nbgrader", *command, cwd=tmp_path, timeout=600)
        assert done.returncode == 0, done.stdout
    feedback = tree(tmp_path / "feedback")
    assert "σ′ taken at a" in feedback[f"ada/{QUIZ}/{QUIZ}.html"].decode()
    assert not leaked(feedback.values())
