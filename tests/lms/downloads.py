"""Downloads and gradebook files as Canvas and Moodle write them. Everyone here is made up."""

import csv
import io
import zipfile

PS = "ps2_backprop"

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,ps1_neuron (5520),ps2_backprop (5521),Current Score,Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,100.00,100.00,(read only),(read only)
"Okafor, Ada",4417,00731,aokafor,Lab A,91.00,,91.00,45.50
"Núñez-O'Hara, Zoë",4418,00732,znunez,Lab A,78.50,12.00,45.25,45.25
"Lee, Sam",4419,00733,slee1,Lab B,,55.00,55.00,27.50
"Lee, Sam",4420,00734,slee2,Lab B,64.00,,64.00,32.00
"Quinn, Eve",4421,00735,equinn,Lab B,70.00,EX,70.00,70.00
"Student, Test",4999,,7f3a,Lab A,,,,
"""

MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 30871","Ada Okafor",ada@example.edu,"Submitted for grading",,10.00,Yes,"Monday, 2 March 2026, 9:14 AM",-,
"Participant 30872","Zoë Núñez",zoe@example.edu,"Submitted for grading - 2 hours late",1.50,10.00,Yes,\
"Monday, 2 March 2026, 7:00 PM","Tuesday, 3 March 2026, 8:00 AM","- See me, Zoë.
- ""Soon""."
"Participant 30873","Sam Lee",sam1@example.edu,"No submission",4.00,10.00,Yes,-,-,"Oral exam"
"Participant 30874","Sam Lee",sam2@example.edu,"Submitted for grading",,10.00,No,"Monday, 2 March 2026, 9:15 AM",-,
"""


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def unzip(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tree(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))
