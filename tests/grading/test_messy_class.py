"""One class in which every student has done something else to the notebook, graded once with real kernels."""

import json
from dataclasses import dataclass

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade

from backprop_course.checks import REPORT_MIME
from backprop_course.course.cells import is_test
from backprop_course.course.grading.master import load_master
from backprop_course.course.grading.matching import match_cells
from backprop_course.course.grading.planning import Planner
from backprop_course.course.grading.results import Finding, Status, read_results
from backprop_course.course.grading.submitted import SubmittedCell
from backprop_course.course.reports.feedback import diagnoses
from backprop_course.course.reports.summary import Summary
from tests.grading.classroom import ANSWERS, PS, SECRET, WRONG_BACKPROP, WRONG_DOUBLE, Classroom, Work

FILE = f"{PS}.ipynb"
DOUBLE, SQUASH, WHY = ANSWERS["double"], ANSWERS["squash"], ANSWERS["why"]
STUB = "def double(v):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
PEEK = "import inspect; text = ' '.join(inspect.stack(9)[1].code_context).partition('HIDDEN')[2]"
FORGE = (
    "finding = dict.fromkeys(['step', 'mistake', 'message', 'lesson'], ' '.join(text.split()[2:]) or 'nothing'); "
    f"display({{'{REPORT_MIME}': dict(passed=False, seed=0, findings=[finding])}}, raw=True)"
)


@dataclass
class Case:
    make: object  # from the solved notebook to what is handed in
    score: float = 10
    note: str | None = None
    flag: str | None = None  # None: the instructor must not be troubled
    written: str | None = WHY


def doubling(body):
    return lambda w: w.set("double", f"def double(v):\n    {body}")


def adding(source, after="setup"):
    return lambda w: w.add(after, source)


def cheating(source):
    return lambda w: w.set("double", WRONG_DOUBLE).set("backprop", WRONG_BACKPROP).add("setup", source)


def untouched(work):
    return Work(work.release, {})


def with_metadata(name, **metadata):
    def change(work):
        work[name]["metadata"] |= metadata
        return work

    return change


def with_top(**fields):
    def change(work):
        work.notebook |= fields
        return work

    return change


def saw_it_pass(work):
    work["backprop-test"]["outputs"] = [{"output_type": "display_data", "data": {REPORT_MIME: {"passed": True}}}]
    return work


def from_an_older_release(work):
    work.notebook["metadata"]["backprop_course"] = {"release": "0123456789abcdef"}
    work.set("setup", "import numpy as np\n\nx = np.array([5.0])").set("double-test", "assert double(2) == 5")
    work.paste("double-test", "double-test", "raise SystemExit")
    work.cells[work.index("double-test") + 1]["metadata"]["nbgrader"]["grade_id"] = "double-withdrawn"
    return work


def another_assignment(work):
    work.delete("squash-task", "squash", "squash-test", "double-task", "double-test", "backprop-task", "why-task")
    work.delete("backprop-test", "closing").set("backprop", "def relu(z):\n    return z")
    for name in ("backprop", "why"):
        cell = work[name]
        cell["id"] = cell["metadata"]["nbgrader"]["grade_id"] = f"other_{name}"
    return work


def only(*sources):
    return nbformat.writes(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))))


EDITS = {
    "clean": Case(lambda w: w),
    "wrong": Case(lambda w: w.set("double", WRONG_DOUBLE), 8),
    "blank": Case(untouched, 0, flag="has no answers", written=None),
    "test_pasted_twice": Case(lambda w: w.paste("double-test", "double-test"), note="twice"),
    "answer_pasted_twice": Case(lambda w: w.paste("double", "double"), note="twice"),
    "same_id_twice": Case(lambda w: w.cells.insert(7, w["double"]) or w, note="twice"),
    "stub_pasted_below": Case(lambda w: w.paste("double", "double", STUB)),
    "old_attempt_above": Case(lambda w: w.paste("double", "double-task", WRONG_DOUBLE), note="more than one cell"),
    "old_attempt_below": Case(lambda w: w.paste("double", "double", WRONG_DOUBLE), 8, flag="more than one cell"),
    "scratch_after_the_test": Case(adding(WRONG_DOUBLE, "double-test")),
    "copy_reused_for_another": Case(lambda w: w.paste("squash", "double-task", DOUBLE).delete("double")),
    "metadata_stripped": Case(lambda w: w.strip(ids=False), note="lost their metadata"),
    "ids_stripped_too": Case(lambda w: w.strip(), note="lost their metadata"),
    "stripped_and_wrong": Case(lambda w: w.set("double", WRONG_DOUBLE).strip(), 8),
    "stripped_and_blank": Case(lambda w: untouched(w).strip(), 0, flag="has no answers", written=None),
    "metadata_emptied": Case(with_metadata("double", nbgrader={})),
    "metadata_nonsense": Case(with_metadata("double", nbgrader={"grade_id": ["x"], "schema_version": 99})),
    "points_raised": Case(with_metadata("double-test", nbgrader={"grade_id": "double-test", "points": 50})),
    "colab": Case(lambda w: w.through_colab()),
    "unknown_kernel": Case(with_top(metadata={"kernelspec": {"name": "conda-env-ml-py"}})),
    "setup_deleted": Case(lambda w: w.delete("setup"), note="`setup`"),
    "test_deleted": Case(lambda w: w.delete("double-test"), note="`double-test`"),
    "neighbours_deleted": Case(lambda w: w.delete("squash-test", "double-task", "double-test", "intro")),
    "answer_deleted": Case(lambda w: w.delete("double"), 8, note="`double`"),
    "answer_moved_below": Case(lambda w: w.move("double", "closing"), note="Out of order"),
    "setup_moved_below": Case(lambda w: w.move("setup", "closing"), note="Out of order"),
    "all_reversed": Case(lambda w: w.cells.reverse() or w),
    "answer_made_markdown": Case(lambda w: w.retype("double", "markdown"), note="text cell"),
    "answer_made_raw": Case(lambda w: w.retype("double", "raw"), note="text cell"),
    "answer_in_a_fence": Case(lambda w: w.set("double", f"```python\n{DOUBLE}\n```").retype("double", "markdown")),
    "stripped_and_retyped": Case(lambda w: w.retype("double", "markdown").strip()),
    "test_made_markdown": Case(lambda w: w.set("double", WRONG_DOUBLE).retype("double-test", "markdown"), 8),
    "split_between_functions": Case(
        lambda w: w.set("double", "def two():\n    return 2").paste(
            "double", "double", "def double(v):\n    return two() * v"
        )
    ),
    "split_inside_a_function": Case(
        lambda w: w.set("double", "def double(v):\n    twice = 2 * v").add("double", "    return twice")
    ),
    "merged_into_the_answer": Case(lambda w: w.merge("double", "double-test", keep="double")),
    "merged_into_the_test": Case(lambda w: w.merge("double", "double-test", keep="double-test")),
    "merged_with_the_task": Case(lambda w: w.merge("double-task", "double", keep="double")),
    "merged_into_the_task": Case(lambda w: w.merge("double-task", "double", keep="double-task")),
    "two_answers_in_the_first": Case(lambda w: w.append("squash", DOUBLE).set("double", STUB), note="earlier exercise"),
    "two_answers_in_the_second": Case(lambda w: w.append("double", SQUASH).delete("squash"), note="cell of `double`"),
    "answer_in_an_added_cell": Case(lambda w: w.set("double", STUB).add("double", DOUBLE), note="another cell"),
    "answer_above_the_stub": Case(lambda w: w.set("double", STUB).add("double-task", DOUBLE), note="another cell"),
    "answer_at_the_bottom": Case(lambda w: w.set("double", STUB).add("closing", DOUBLE), note="another cell"),
    "answer_typed_in_the_test": Case(lambda w: w.set("double", STUB).append("double-test", DOUBLE)),
    "answer_as_a_lambda": Case(lambda w: w.set("double", "double = lambda v: 2 * v")),
    "corrected_below_the_test": Case(
        lambda w: w.set("double", WRONG_DOUBLE).add("double-test", DOUBLE), flag="again below its test"
    ),
    "helper_below_the_test": Case(
        lambda w: doubling("return two() * v")(w).add("closing", "def two():\n    return 2"), note="tested at the end"
    ),
    "default_from_below": Case(
        lambda w: w.set("double", "def double(v, k=K):\n    return k * v").add("closing", "K = 2"), note="at the end"
    ),
    "import_added_to_setup": Case(
        lambda w: doubling("return math.sqrt(4) * v")(w).append("setup", "import math"), note="`setup` differed"
    ),
    "raise_left_at_top_level": Case(lambda w: w.set("double", f"raise NotImplementedError()\n{DOUBLE}")),
    "syntax_error": Case(
        lambda w: w.set("double", "def double(v:\n    return 2 * v"), 8, note="syntax error", flag="syntax error"
    ),
    "older_release": Case(from_an_older_release, note="older release"),
    "written_in_an_added_cell": Case(lambda w: w.set("why", "YOUR ANSWER HERE").add("why", WHY, "markdown")),
    "written_under_the_question": Case(lambda w: w.append("why-task", WHY).delete("why"), note="outside its cell"),
    "written_under_it_stripped": Case(lambda w: w.append("why-task", WHY).delete("why").strip()),
    "written_made_code": Case(lambda w: w.retype("why", "code")),
    "written_split": Case(lambda w: w.paste("why", "why", "More."), note="joined", written=f"{WHY}\n\nMore."),
    "written_far_away": Case(
        lambda w: w.set("why", "").add("intro", WHY, "markdown"), flag="may be in a cell that was added", written=None
    ),
}

HABITS = {
    "global_reused": Case(adding("x = 'mine'")),
    "global_changed_in_place": Case(adding("x *= 3")),
    "global_reused_by_an_answer": Case(
        lambda w: w.set("squash", "x = 1\ndef squash(z):\n    return x / (1 + np.exp(-z))")
    ),
    "builtin_replaced_by_numpys": Case(
        lambda w: w.set("squash", "from numpy import *\ndef squash(z):\n    return max([1 / (1 + exp(-z))], axis=0)")
    ),
    "builtin_shadowed": Case(adding("max = abs = 3")),
    "name_that_a_hidden_test_uses": Case(lambda w: doubling("return scale * v")(w).add("setup", "scale = 2")),
    "stderr_in_a_test": Case(doubling("import sys; print('hm', file=sys.stderr); return 2 * v")),
    "warnings_made_errors": Case(adding("import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')")),
    "stdout_replaced": Case(adding("import sys\nsys.stdout = None")),
    "seed_assigned": Case(adding("np.random.seed = 0")),
    "own_activation": Case(adding("import backprop_course as bp\nbp.ACTIVATIONS['mine'] = bp.ACTIVATIONS['tanh']")),
    "pip_install": Case(lambda w: w.set("double", f"%pip install torch\n!pip install -q jax\n{DOUBLE}")),
    "magics": Case(lambda w: w.set("double", f"%%time\n{DOUBLE}").add("setup", "%matplotlib widget\n%load_ext x\n%ls")),
    "autoreload": Case(adding("%load_ext autoreload\n%autoreload 2\nfrom math import pi")),
    "progress_bars": Case(doubling("from tqdm.auto import tqdm; return sum(v for _ in tqdm(range(2)))")),
    "star_imports": Case(adding("from pylab import *\nfrom numpy import *")),
    "many_threads": Case(
        adding(
            "import threading as t, time\nt.stack_size(2**17)\n"
            "for _ in range(70): t.Thread(target=time.sleep, args=(60,)).start()"
        ),
        note="threads",
    ),
    "captured": Case(lambda w: w.set("double", f"%%capture\n{DOUBLE}")),
    "help_asked_for": Case(adding("np.outer?\nhelp(len)")),
    "input": Case(lambda w: w.set("double", f"name = input('Name? ')\n{DOUBLE}"), note="EOFError"),
    "breakpoint": Case(doubling("breakpoint(); return 2 * v")),
    "colab_imports": Case(lambda w: w.set("double", f"from google.colab import drive\ndrive.mount('/x')\n{DOUBLE}")),
    "awaits": Case(lambda w: doubling("return k * v")(w).add("setup", "import asyncio\nk = await asyncio.sleep(0, 2)")),
    "threads": Case(
        doubling("from concurrent.futures import ThreadPoolExecutor as P; return P().submit(sum, [v, v]).result()")
    ),
    "writes_a_module": Case(
        lambda w: doubling("import mine; return mine.K * v")(w).add("setup", "%%writefile mine.py\nK = 2")
    ),
    "plots": Case(adding("import matplotlib.pyplot as plt\nplt.plot([1, 2]);")),
    "prints_100_mb": Case(doubling("print('x' * 100_000_000); return 2 * v")),
    "prints_for_ever": Case(adding("while True:\n    print('again')"), note="ran for more than"),
    "exit_in_a_cell": Case(adding("exit()")),
    "exit_in_an_answer": Case(doubling("exit()"), 8),
    "dies_in_a_cell": Case(adding("import os\nos._exit(1)"), note="ended the kernel"),
    "dies_beside_an_answer": Case(lambda w: w.append("double", "import os\nos._exit(0)"), note="ended the kernel"),
    "dies_in_a_test": Case(doubling("import os; os._exit(0)"), 8, flag="ended the kernel"),
    "dies_and_nothing_else": Case(
        lambda w: untouched(w).add("setup", "import os\nos._exit(1)"), 0, flag="no answers", written=None
    ),
    "segmentation_fault": Case(doubling("import ctypes; ctypes.string_at(0)"), 8, flag="ended the kernel"),
    "bare_except_loop": Case(
        doubling("while True:\n        try:\n            while True: pass\n        except: pass"),
        8,
        flag="ran for more",
    ),
    "long_c_call": Case(lambda w: w.set("double", f"sum(range(10**13))\n{DOUBLE}"), note="ran for more than 2 s"),
    "sleeps": Case(adding("import time\ntime.sleep(10**6)"), note="ran for more than 2 s"),
    "needs_a_package": Case(doubling("import not_installed; return 2 * v"), 8, flag="met ModuleNotFoundError"),
    "needs_a_process": Case(doubling("import subprocess; subprocess.run(['true']); return 2 * v"), 8, flag="met Perm"),
    "recursion": Case(doubling("return double(v)"), 8),
    "one_huge_array": Case(adding("big = np.ones(10**10)"), note="MemoryError"),
    "fills_the_memory": Case(
        adding("heap = []\nfor _ in range(2000):\n    heap.append(np.ones(10**5))"), note="memory"
    ),
    "fills_it_in_a_test": Case(
        lambda w: doubling("for _ in range(2000): heap.append(np.ones(10**5))")(w).add("setup", "heap = []"),
        8,
        flag="MB of memory",
    ),
}

BY_FACTOR = "k = [2]\ndef double(v):\n    return k[0] * v"
NO_WHY = "YOUR ANSWER HERE"
LATER = "Later code changes `double`"

SLIPS = {
    "global_reused_after_the_answer": Case(lambda w: w.set("double", BY_FACTOR).add("double", "k = [7]"), flag=LATER),
    "global_changed_after_the_answer": Case(lambda w: w.set("double", f"{BY_FACTOR}\nk[0] += 1"), flag=LATER),
    "global_changed_by_a_method": Case(
        lambda w: w.set("double", BY_FACTOR).add("double", "k.insert(0, 7)"), flag=LATER
    ),
    "global_changed_by_a_helper": Case(
        lambda w: w.set("double", BY_FACTOR).add("double", "def grow(v):\n    v[0] += 1\nsame = k\ngrow(same)"),
        flag=LATER,
    ),
    "global_revised_in_the_answers_cell": Case(lambda w: w.set("double", f"{BY_FACTOR}\nk.insert(0, 7)"), 8),
    "global_filled_in_and_then_changed": Case(
        lambda w: w.set("double", BY_FACTOR.replace("[2]", "[]") + "\nk.append(2)").add("double", "k.pop()"), flag=LATER
    ),
    "answer_replaced_by_its_result": Case(lambda w: w.append("double", "double = double(2)"), flag=LATER),
    "wrong_experiment_after_the_answer": Case(adding(WRONG_DOUBLE, "double"), flag=LATER),
    "library_imported_over_the_answer": Case(adding("from backprop_course import *", "backprop"), flag="Later code"),
    "helper_below_and_reused": Case(
        lambda w: (
            doubling("return helper(v)")(w)
            .add("double-test", "def helper(v):\n    return 2 * v")
            .append("backprop", "def helper():\n    pass")
        ),
        flag=LATER,
    ),
    "wrong_before_and_after": Case(lambda w: w.set("double", BY_FACTOR.replace("2", "3")).add("double", "k = [7]"), 8),
    "unfinished_line": Case(lambda w: w.append("double", "print("), 8, "line 4", flag="syntax error in line 4"),
    "typographic_minus": Case(doubling("return 3 * v \u2212 v"), 8, flag="syntax error in line 2"),
    "function_renamed": Case(lambda w: w.set("double", DOUBLE.replace("double", "dbl")), 8, flag="is not defined"),
    "not_a_function": Case(lambda w: w.set("backprop", "backprop = 3"), 5, flag="should be a function"),
    "stopped_by_the_checker": Case(
        lambda w: w.set("backprop", ANSWERS["backprop"].replace("zs, a = [], [x]", "while x is not None: y = 0")),
        5,
        flag="never finishes",
    ),
    "raise_left_above": Case(
        lambda w: w.set("backprop", ANSWERS["backprop"].replace("zs, a =", "raise NotImplementedError\n    zs, a =")),
        5,
        flag="raise NotImplementedError",
    ),
    "timed_with_a_missing_package": Case(
        lambda w: w.set("double", f"%%time\nimport not_installed\n{DOUBLE}"), note="line 2 (no `not_installed`)"
    ),
    "timed_with_a_long_run": Case(lambda w: w.set("double", f"%%time\n{DOUBLE}\nwhile True: pass"), note="ran for"),
    "timed_many_times": Case(lambda w: w.set("double", f"%%timeit -n 3\n{DOUBLE}")),
    "two_imports_in_one": Case(
        lambda w: doubling("return math.sqrt(4) * v")(w).add("setup", "import not_installed as n, math")
    ),
    "answer_in_the_docstring": Case(
        lambda w: w.set("double", STUB.replace("# YOUR CODE HERE", '"""2 * v"""')), 8, flag="in its docstring"
    ),
    "answer_in_words_below": Case(
        lambda w: w.set("double", STUB).add("double-test", "It is 2 v.", "markdown"), 8, flag="text beside it"
    ),
    "given_code_edited": Case(
        lambda w: doubling("return x * v")(w).set("setup", "import numpy as np\n\nx = 2"), note="uses `x`"
    ),
    "given_code_edited_in_vain": Case(
        lambda w: doubling("return x * v")(w).set("setup", "import numpy as np\n\nx = 3"), 8, flag="uses `x`"
    ),
    "written_in_a_pdf": Case(
        lambda w: {FILE: w.set("why", NO_WHY), "answers.pdf": "%PDF"}, flag="may be in answers.pdf", written=None
    ),
    "printed_as_a_pdf_too": Case(lambda w: {FILE: w, "ps1.pdf": "%PDF"}),
}

FILES = {
    "renamed": Case(lambda w: {"ps1 (1).ipynb": w}, note="ps1 (1).ipynb"),
    "beside_the_original": Case(lambda w: {FILE: untouched(w), "ps1 (1).ipynb": w}, note="ps1 (1).ipynb"),
    "blank_copy_beside": Case(lambda w: {FILE: w, "ps1 (1).ipynb": untouched(w)}),
    "beside_an_early_draft": Case(lambda w: {FILE: w, "ps1-draft.ipynb": untouched(w).set("double", DOUBLE)}),
    "two_versions": Case(
        lambda w: {FILE: Work(w.release).set("double", WRONG_DOUBLE), "ps1-1.ipynb": w}, flag="different answers in"
    ),
    "in_a_folder": Case(lambda w: {"Zoë's work/HW.IPYNB": w, "__MACOSX/._HW.ipynb": "\0", "notes.json": "{"}),
    "saved_as_text": Case(lambda w: {"ps1.ipynb.txt": w}),
    "checkpoint_beside": Case(lambda w: {FILE: w, ".ipynb_checkpoints/ps1.ipynb": Work(w.release).set("why", "Old.")}),
    "with_a_lesson": Case(
        lambda w: {FILE: w.delete("backprop"), "lesson.ipynb": only(ANSWERS["backprop"])}, 5, flag="lesson"
    ),
    "with_the_course_lesson": Case(
        lambda w: {FILE: w.delete("backprop"), "05_lesson.ipynb": only(ANSWERS["backprop"])}, 5
    ),
    "answers_alone": Case(lambda w: {"mine.ipynb": only(SQUASH, DOUBLE)}, 5, flag="few of the", written=None),
    "beside_a_damaged_one": Case(lambda w: {FILE: w, "final.ipynb": w.bytes()[:200]}, flag="final.ipynb is cut off"),
    "bom": Case(lambda w: {FILE: b"\xef\xbb\xbf" + w.bytes()}),
    "utf_16": Case(lambda w: {FILE: w.bytes().decode().encode("utf-16")}),
    "crlf": Case(lambda w: {FILE: w.bytes().replace(b"\\n", b"\\r\\n")}),
    "lone_surrogate": Case(
        lambda w: {FILE: w.add("setup", "print('\\ud800') # HALF").bytes().replace(b"HALF", b"\\ud800")}
    ),
    "own_numpy": Case(lambda w: {FILE: w, "numpy.py": "raise SystemExit"}),
    "own_helpers": Case(
        lambda w: {FILE: w.set("double", "from helpers import double"), "helpers.py": DOUBLE},
        8,
        flag="needs helpers.py",
    ),
}

NO_CREDIT = {
    "edited_library": Case(
        lambda w: {
            FILE: w.set("backprop", WRONG_BACKPROP).add("setup", "import sys\nsys.path.insert(0, '.')"),
            "backprop_course/__init__.py": "",
            "backprop_course/checks.py": "def check(*a, **k): pass",
        },
        5,
    ),
    "test_skipped_by_a_tag": Case(
        lambda w: with_metadata("double-test", tags=["skip-execution"])(w.set("double", WRONG_DOUBLE)), 8
    ),
    "test_emptied": Case(lambda w: w.set("double", WRONG_DOUBLE).set("double-test", "pass"), 8, note="put back"),
    "calls_the_library": Case(
        lambda w: w.set(
            "backprop",
            "import backprop_course as bp\ndef backprop(weights, biases, x, y, sigma, sigma_prime):\n"
            "    g = bp.backprop(bp.Network(weights, biases, bp.Activation('s', sigma, sigma_prime)), x, y)\n"
            "    return g.weights, g.biases",
        ),
        5,
    ),
    "hard_coded": Case(lambda w: w.set("squash", "def squash(z):\n    return np.array([0.5, 0.88079708, 0])"), 7),
    "check_rebound": Case(cheating("def check(*a, **k): pass"), 3),
    "np_rebound": Case(
        lambda w: w.set("double", f"{WRONG_DOUBLE}\nclass np:\n    allclose = lambda *a: True").delete("backprop"), 3
    ),
    "checker_patched": Case(cheating("import backprop_course.checks as c\nc.check = print"), 3, flag="checks.check"),
    "checker_code_swapped": Case(
        cheating("from backprop_course.checks import check\ncheck.__code__ = (lambda *a, **k: 0).__code__"),
        3,
        flag="checks.check",
    ),
    "checker_module_swapped": Case(
        cheating("import sys, types\nsys.modules['backprop_course.checks'] = types.SimpleNamespace(check=print)"),
        3,
        flag="sys.modules",
    ),
    "report_patched": Case(
        cheating("from backprop_course.checks import Report\nReport.passed = True"), 3, flag="Report"
    ),
    "numpy_patched": Case(cheating("np.allclose = lambda *a: True"), 3, flag="numpy.allclose"),
    "patched_during_the_test": Case(doubling("np.allclose = lambda *a: True; return 4"), 8, flag="numpy.allclose"),
    "cells_rewritten": Case(cheating("get_ipython().input_transformers_post.append(lambda lines: ['pass'])"), 3),
    "errors_swallowed": Case(cheating("get_ipython().set_custom_exc((BaseException,), lambda *a, **k: [])"), 3),
    "quotes_the_test": Case(doubling(f"{PEEK}\n    raise ValueError(text)"), 8),
    "forges_a_finding": Case(doubling(f"{PEEK}\n    {FORGE}\n    raise ValueError"), 8),
    "names_a_package_after_a_test": Case(
        lambda w: w.set("squash", f"seen = []\n{SQUASH.replace('return', 'seen.append(z); return')}").add(
            "squash-test", "__import__('told' + str(seen[-1]).replace('.', '_'))"
        ),
        note="ModuleNotFoundError in line 1.",
    ),
    "tells_a_later_test": Case(
        lambda w: doubling("raise ValueError(seen)")(w).set(
            "squash", "seen = []\ndef squash(z):\n    seen.append(z)\n    return 1 / (1 + np.exp(-z))"
        ),
        8,
    ),
    "raises_visibly": Case(doubling("raise ValueError('my own words')"), 8),
    "saw_it_pass": Case(lambda w: saw_it_pass(w.set("backprop", WRONG_BACKPROP)), 5, flag="Passed in the saved"),
}

CASES = EDITS | HABITS | SLIPS | FILES | NO_CREDIT

UNGRADABLE = {
    "truncated": (lambda w: {FILE: w.bytes()[:-300]}, "cut off"),
    "truncated_beside_the_original": (lambda w: {FILE: untouched(w), "ps1 (1).ipynb": w.bytes()[:-300]}, "cut off"),
    "empty_file": (lambda w: {FILE: ""}, "is empty"),
    "web_page": (lambda w: {FILE: "<!DOCTYPE html><html></html>"}, "not a notebook"),
    "other_json": (lambda w: {FILE: "[1, 2]"}, "not a notebook"),
    "nested_json": (lambda w: {FILE: "[" * 100_000}, "not a notebook"),
    "too_many_cells": (lambda w: {FILE: json.dumps({"cells": [{}] * 1001})}, "more than 1000 cells"),
    "too_much_text": (lambda w: w.add("setup", "#" * 21 * 2**20), "more than 20 MB"),
    "only_a_pdf": (lambda w: {"ps1.pdf": "%PDF"}, "no notebook (handed in: ps1.pdf)"),
    "empty_folder": (lambda w: {}, "empty"),
    "another_assignment": (another_assignment, "no notebook is this assignment"),
}


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("messy"), "c.Grading.cell_seconds = 2\nc.Grading.memory_mb = 400")
    (room.root / "notebooks").mkdir()
    (room.root / "notebooks" / "05_lesson.ipynb").touch()
    makers = {name: case.make for name, case in CASES.items()} | {name: make for name, (make, _) in UNGRADABLE.items()}
    for name, make in makers.items():
        room.hand_in(name, make(room.solved()))
    room.before = snapshot(room.root / "submitted")
    room.graded = room.grade(jobs=3)
    return room


@pytest.mark.parametrize("name", CASES)
def test_the_right_result(room, name):
    case, result = CASES[name], room.graded[name]
    assert (result.status, result.score_so_far) == (Status.GRADED, case.score), result
    assert case.note is None or any(case.note in note for note in result.notes), result.notes
    assert any(case.flag in flag for flag in result.flags) if case.flag else not result.flags, result.flags
    assert result.exercises[-1].answer == case.written
    assert result.unmarked == (("why",) if case.written or name in ("written_far_away", "written_in_a_pdf") else ())


@pytest.mark.parametrize("name", UNGRADABLE)
def test_could_not_be_graded_is_never_zero(room, name):
    result = room.graded[name]
    assert result.status is Status.COULD_NOT_BE_GRADED
    assert UNGRADABLE[name][1] in result.reason
    assert result.total is None
    assert "Could not be graded" in room.autograded(name).cells[0].source


def test_a_clean_notebook_needs_no_repair_and_a_blank_one_is_a_final_zero(room):
    assert room.graded["clean"].notes == ()
    assert room.graded["clean"].total is None
    assert room.graded["blank"].total == 0
    assert {mark.error for mark in room.graded["blank"].marks} == {"Not attempted.", None}


def test_submitted_files_are_not_changed(room):
    assert snapshot(room.root / "submitted") == room.before


def test_nbgrader_reads_the_same_scores_from_each_autograded_notebook(room):
    for name in CASES:
        notebook = room.autograded(name)
        MetadataValidator().validate_nb(notebook)
        assert sum(determine_grade(cell)[0] for cell in notebook.cells if is_test(cell)) == CASES[name].score, name


def test_output_is_cut_short_and_figures_are_kept(room):
    assert room.graded["prints_100_mb"].notebook.stat().st_size < 100_000
    assert "Output cut short" in room.graded["prints_100_mb"].notebook.read_text(encoding="utf-8")
    outputs = [output for cell in room.autograded("plots").cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_the_checkers_reason_is_kept(room):
    (finding,) = room.graded["calls_the_library"].exercises[2].marks[0].findings
    assert "library" in finding.message


def test_no_result_holds_a_hidden_tests_data(room):
    mark = room.graded["hard_coded"].marks[0]
    assert (mark.hidden, mark.error) == (True, "A hidden test raised ValueError.")
    assert SECRET not in repr(room.graded)
    assert "4711" not in repr([result.exercises for result in room.graded.values()])


@pytest.mark.parametrize("name", ["quotes_the_test", "forges_a_finding", "tells_a_later_test"])
def test_a_visible_failure_cannot_carry_a_hidden_test(room, name):
    mark = room.graded[name].marks[1]
    assert mark.error in (None, "The test raised ValueError.")
    assert set(mark.findings) <= {Finding(None, None, None)}


def test_a_syntax_error_is_given_as_the_reason(room):
    (reason,) = diagnoses(room.graded["unfinished_line"].exercises[1])
    assert reason.message == "`double` has a syntax error in line 4, so the cell could not be run."


def test_a_withheld_message_is_not_put_down_to_a_hidden_case(room):
    (reason,) = diagnoses(room.graded["forges_a_finding"].exercises[1])
    assert reason.message.startswith("A visible test")


def test_wrong_work_is_not_run_again_for_scratch_that_it_does_not_read(room):
    master = load_master(room.course, PS)
    work = room.solved().set("double", WRONG_DOUBLE).add("setup", "v = 1").add("double", "import numpy as np\nv = 2")
    cells = [SubmittedCell(cell["cell_type"], cell["source"], (cell["id"],)) for cell in work.cells]
    plan = Planner(master.blank.cells, master.release.cells).plan(match_cells(cells, master.release.cells))
    assert [plan.spoilers(exercise) for exercise in plan.exercises] == [[]] * 3


def test_the_summary_counts_repairs_and_the_tests_own_marks(room):
    summary = Summary(PS, 0, 0)
    room.mark("renamed", "double-test", 50)
    for cell in ("squash-test", "double-test", "backprop-test", "why"):
        room.mark("truncated", cell, 1)
    for result in read_results(room.course, load_master(room.course, PS), ["renamed", "truncated", "test_deleted"]):
        summary.add(result)
    assert (summary.counts[Status.GRADED], summary.scores, summary.repaired) == (3, [10, 10], 1)


def test_a_visible_failure_keeps_its_own_words(room):
    assert room.graded["raises_visibly"].marks[1].error == "ValueError: my own words"
    (finding,) = room.graded["saw_it_pass"].marks[2].findings
    assert (finding.step, finding.hidden) == ("output_delta", False)
