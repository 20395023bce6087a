"""Reads a user's text file, however an editor or a spreadsheet saved it."""

import logging
import re
import unicodedata
from pathlib import Path

from etapp_langgraph.errors import FileError, did_you_mean

logger = logging.getLogger(__name__)

MEGABYTE = 1_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Any other encoding is a statistical guess, which a short file can mislead, so the user is told of it.
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# What editors and spreadsheets really write. A longer list only makes more wrong guesses on short files.
_ENCODINGS = (*_CERTAIN, "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251", "cp932", "gb18030")
_FENCED = re.compile(r"(\s*)```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)


def read_text(path: Path, max_bytes: int) -> str:
    """Read a file, and normalize its line ends, spaces and accents. Line numbers do not change."""
    text = re.sub(r"\r+\n|\r", "\n", _decode(path, _read_bytes(path, max_bytes)))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileError(path, "there is a NUL character here. Remove it, or save the file as UTF-8 text.", line)
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").replace("\ufeff", "")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if not text.strip():
        raise FileError(path, "the file is empty.")
    return text


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if not path.exists():
            neighbours = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
            raise FileError(path, f"there is no such file.{did_you_mean(path.name, neighbours)}")
        if not path.is_file():
            raise FileError(path, "this is not a file.")
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise FileError(path, f"the file cannot be read: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise FileError(path, f"the file is over the limit of {max_bytes / MEGABYTE:g} MB.")
    if data.startswith(_WORKBOOKS):
        raise FileError(path, 'this is a workbook or an archive, not text. Save it as "CSV UTF-8".')
    return data


def _decode(path: Path, data: bytes) -> str:
    import chardet  # slow to import, and the bundled suite does not need it

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    # chardet names no encoding for what it takes for binary, which includes a table whose first column is "BMI".
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(path, "the text is in an unknown encoding, or in two. Save the file as UTF-8.", line) from None
    if encoding.lower() not in _CERTAIN:
        words = [word[:40] for word in re.findall(r"[^\s,;]+", text) if not word.isascii()]
        sample = " ".join(words[:5])
        logger.warning(
            "%s is not UTF-8. Read as %s, it has %r. If that is wrong, save as UTF-8.", path, encoding, sample
        )
    return text
