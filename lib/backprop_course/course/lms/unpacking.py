"""Write out one student's uploads, and the notebooks in their zips."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..files import MB
from ..folder import CourseError
from ..places import RECEIPTS
from .download import Entry, copy_out, open_zip
from .layouts import Upload

MAX_SUBMISSION_BYTES = 250 * MB
MAX_ZIP_DEPTH = 2
MAX_UNZIPPED_FILES = 200


class Unpacker:
    """Writes out one student's files, within their allowance, and yields what went wrong."""

    def __init__(self) -> None:
        self.bytes_left = MAX_SUBMISSION_BYTES
        self.unzipped_files_left = MAX_UNZIPPED_FILES

    def submission(self, uploads: Iterable[Upload], folder: Path) -> Iterator[str]:
        for upload in uploads:
            top, *inner = upload.parts
            if top.lower() in RECEIPTS and not upload.is_timestamp:  # nbgrader would believe it
                top = f"uploaded-{top}"
            yield from self._file(upload.entry, folder, (top, *inner), depth=0)

    def _file(self, entry: Entry, folder: Path, parts: Sequence[str], depth: int) -> Iterator[str]:
        if entry.is_link:
            yield f"{parts[-1]} is a link to another file, and was not imported."
        elif entry.size > self.bytes_left:
            yield f"{parts[-1]} was not imported: a submission may hold {MAX_SUBMISSION_BYTES // MB} MB in all."
        else:
            self.bytes_left -= entry.size
            try:
                copy = copy_out(entry, folder, parts)
            except (FileExistsError, NotADirectoryError):
                yield f"{'/'.join(parts)} was not imported: a file and a folder have the same name."
            else:
                if copy.suffix.lower() == ".zip" and depth < MAX_ZIP_DEPTH:
                    yield from self._notebooks_in(copy, depth + 1)

    def _notebooks_in(self, archive: Path, depth: int) -> Iterator[str]:
        """The zip itself is kept, so only what may be graded is unpacked."""
        contents = archive.with_name(f"{archive.name}.contents")
        try:
            with open_zip(archive) as entries:
                wanted = [entry for entry in entries if entry.parts[-1].lower().endswith((".ipynb", ".zip"))]
                if len(wanted) > self.unzipped_files_left:
                    raise CourseError(f"{archive.name} was not unpacked: it holds over {MAX_UNZIPPED_FILES} notebooks.")
                self.unzipped_files_left -= len(wanted)
                for entry in wanted:
                    yield from self._file(entry, contents, entry.parts, depth)
        except CourseError as error:
            shutil.rmtree(contents, ignore_errors=True)
            yield str(error)
