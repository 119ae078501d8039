"""Preparing the process that a command runs in."""

import os
import sys
import sysconfig


def put_scripts_on_path() -> None:
    """Let child processes find `backprop` and nbgrader's `alembic`, though no environment was activated."""
    scripts, path = sysconfig.get_path("scripts"), os.get_exec_path()
    if path[0] != scripts:
        os.environ["PATH"] = os.pathsep.join([scripts, *path])


def skip_iri_grammar() -> None:
    """jsonschema, which nbformat and Jupyter load, compiles an optional grammar of IRIs whenever it can import it.

    That takes a second, half of a command's start-up, and no notebook has a field of that format.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]  # None makes the import fail
