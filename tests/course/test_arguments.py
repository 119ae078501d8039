"""The command line."""

from pathlib import Path

import pytest

from backprop_course.cli import parse


@pytest.mark.parametrize(
    ("words", "folder", "for_jupyter"),
    [
        ("lab", None, ""),
        ("lab --port 8890", None, "--port 8890"),
        ("lab mine --port 8890 --no-browser", Path("mine"), "--port 8890 --no-browser"),
    ],
)
def test_an_options_value_is_never_taken_for_the_folder(words, folder, for_jupyter):
    args, others = parse(words.split())
    assert (args.folder, others) == (folder, for_jupyter.split())


@pytest.mark.parametrize(
    ("words", "said"), [("grade ps1 --jobs 0", "at least 1"), ("build --port=1", "--port=1"), ("lab -h", "FOLDER")]
)
def test_refusals_and_help(words, said, capsys):
    with pytest.raises(SystemExit):
        parse(words.split())
    assert said in "".join(capsys.readouterr())
