"""Grade and export a made-up class of twelve, in a course folder of its own. Your gradebook is not touched."""

import argparse
import contextlib
import sys
from pathlib import Path

import sample_class
from sample_class import ASSIGNMENT, CLASS, FIRST_ID

from backprop_course import cli
from backprop_course.course.folder import Course
from backprop_course.course.grading.gradebook import open_gradebook
from backprop_course.course.lms.origins import origins

ROOT = Path(__file__).resolve().parents[1]
DOWNLOAD, GRADEBOOK = "sample-submissions.zip", "sample-canvas-export.csv"


def backprop(*arguments: str) -> None:
    print(f"\n$ backprop {' '.join(arguments)}", flush=True)
    if status := cli.main(arguments):
        sys.exit(status)


def mark_written_answers(course: Course) -> None:
    """What you would do in formgrader."""
    with open_gradebook(course) as gradebook:
        for student, origin in origins(course, ASSIGNMENT).items():
            for cell, written in sample_class.written_answers(CLASS["students"][int(origin.lms_id) - FIRST_ID]).items():
                grade = gradebook.find_grade(cell, ASSIGNMENT, ASSIGNMENT, student)
                grade.manual_score, grade.needs_manual_grade = written["mark"], False
                gradebook.find_comment(cell, ASSIGNMENT, ASSIGNMENT, student).manual_comment = written.get("comment")
        gradebook.db.commit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "exports" / "sample-course")
    parser.add_argument("--unmarked", action="store_true", help="leave the written answers for you, in formgrader")
    parser.add_argument("--trust-submissions", action="store_true", help="needed where there is no confinement")
    args = parser.parse_args()
    if any(args.folder.glob("*")) and not (args.folder / GRADEBOOK).exists():
        parser.error(f"{args.folder} is in use. Name a new folder.")

    args.folder.mkdir(parents=True, exist_ok=True)
    sample_class.write_gradebook(CLASS["students"], args.folder / GRADEBOOK)
    course = sample_class.make_course(Course(ROOT), args.folder)
    sample_class.write_download(course, CLASS["students"], course.root / DOWNLOAD)
    print(f"The sample course is in {course.root}. Every student in it is made up.")
    with contextlib.chdir(course.root):
        backprop("grade", ASSIGNMENT, DOWNLOAD, *(["--trust-submissions"] if args.trust_submissions else []))
        if not args.unmarked:
            print("\nEntering made-up marks and comments for the written answers, as you would in formgrader.")
            mark_written_answers(course)
        backprop("export", ASSIGNMENT, "--gradebook", GRADEBOOK)


if __name__ == "__main__":
    main()
