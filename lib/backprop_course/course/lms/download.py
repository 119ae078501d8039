"""List the files of a download (a zip, a folder or one notebook) and copy them out, within limits."""

import hashlib
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from ..files import MB
from ..folder import CourseError

MAX_DOWNLOAD_BYTES = 2000 * MB
MAX_FILES = 50_000

_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints", "__pycache__", ".git", ".venv"}
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE)
# zipfile reports a password or an unknown compression as a RuntimeError.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Entry:
    """One file of a download. `stamp` changes when the file does; a link is listed, but never followed."""

    parts: tuple[str, ...]
    size: int
    stamp: str
    open: Callable[[], IO[bytes]]
    is_link: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """The files of a download, less the litter that editors and operating systems leave."""
    if not path.exists():
        raise CourseError(f"{path} does not exist. Give the zip from your LMS, or a folder of notebooks.")
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_symlink() or file.is_file())
        yield _checked(path, (_file_entry(file, file.relative_to(path).parts) for file in files))
    elif path.suffix.lower() == ".ipynb":
        yield _checked(path, [_file_entry(path.resolve(), (path.name,))])
    else:
        with open_zip(path, names="utf-8") as entries:
            yield entries


@contextmanager
def open_zip(path: Path, names: str = "cp437") -> Iterator[list[Entry]]:
    """The files of a zip; `names` is the encoding of the names that don't state their own."""
    try:
        with zipfile.ZipFile(path, metadata_encoding=names) as archive:
            files = (info for info in archive.infolist() if not info.filename.endswith(("/", "\\")))
            yield _checked(path, (_zip_entry(path, archive, info) for info in files))
    except UnicodeDecodeError as error:
        raise CourseError(f"The file names in {path.name} are not UTF-8. Unzip it and give the folder.") from error
    except _ZIP_ERRORS as error:
        raise CourseError(f"{path.name} can't be unzipped. It may be damaged, locked or no zip ({error}).") from error


def fingerprint(entries: Sequence[Entry]) -> str:
    """Equal for two listings of the very same download."""
    listing = ascii([(entry.parts, entry.size, entry.stamp) for entry in entries])
    return hashlib.sha256(listing.encode()).hexdigest()[:16]


def copy_out(entry: Entry, folder: Path, parts: Sequence[str]) -> Path:
    """Copy `entry` to `parts` below `folder`, under a name that any system can hold and no other file has."""
    wanted = folder.joinpath(*map(portable, parts))
    wanted.parent.mkdir(parents=True, exist_ok=True)
    numbered = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
    target = next(path for path in numbered if not path.exists())
    with entry.open() as source, target.open("xb") as copy:
        shutil.copyfileobj(source, copy)
    return target


def portable(name: str) -> str:
    """A file name that Linux, macOS and Windows can all hold."""
    path = PurePosixPath(_NOT_ON_WINDOWS.sub("_", name.replace("\\", "_")))
    stem = path.stem.encode(errors="replace")[:160].decode(errors="ignore")  # file systems allow 255 bytes
    return stem + path.suffix[:16]


def _composed(parts: Iterable[str]) -> tuple[str, ...]:
    """macOS spells an accented letter as two characters, where an LMS uses one."""
    return tuple(unicodedata.normalize("NFC", part) for part in parts)


def _file_entry(file: Path, parts: tuple[str, ...]) -> Entry:
    status = file.lstat()
    return Entry(_composed(parts), status.st_size, str(status.st_mtime_ns), lambda: file.open("rb"), file.is_symlink())


def _zip_entry(path: Path, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    name = PureWindowsPath(info.filename)  # reads both kinds of slash, and drive letters
    if name.anchor or ".." in name.parts or not name.parts:
        raise CourseError(f"{path.name} is refused: its entry {info.filename!r} points outside the zip.")
    # zipfile never reads past an entry's stated size, so the limits can trust it.
    return Entry(_composed(name.parts), info.file_size, f"{info.CRC} {info.date_time}", partial(archive.open, info))


def _checked(path: Path, entries: Iterable[Entry]) -> list[Entry]:
    kept: list[Entry] = []
    size = 0
    for entry in entries:
        if any(part in _LITTER or part.startswith("._") for part in entry.parts):
            continue
        kept.append(entry)
        size += entry.size
        if len(kept) > MAX_FILES:
            raise CourseError(f"{path.name} is refused: it holds more than {MAX_FILES:,} files.")
        if size > MAX_DOWNLOAD_BYTES:
            raise CourseError(f"{path.name} is refused: it unpacks to more than {MAX_DOWNLOAD_BYTES // MB:,} MB.")
    return sorted(kept, key=lambda entry: entry.parts)
