"""Writing files so that a failure spoils none, and telling whether files have changed."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

MB = 10**6


def write_together(files: dict[Path, bytes]) -> None:
    """Write every file in full under another name before any takes its place, so a full disk spoils none."""
    drafts = {path: path.with_name(f".{path.name}.draft") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.is_file, drafts.values()):
            draft.unlink()


def digest_of(folder: Path, files: Iterable[Path]) -> str:
    """Changes with these files' contents, and with their paths from `folder`."""
    digest = hashlib.sha256()
    for path in sorted(files):
        with path.open("rb") as file:
            digest.update(os.fsencode(path.relative_to(folder).as_posix()))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
