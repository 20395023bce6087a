"""The text of a file, however an editor or a spreadsheet saved it."""

import codecs
import re
import unicodedata
from pathlib import Path

from etapp_langgraph.errors import FileError, did_you_mean

MEGABYTE = 1_000_000
# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Western text has accents here and there. Runs of high bytes, or UTF-8 among them, mean another encoding.
_NOT_WESTERN = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{5}|[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\x81-\x83]")
_FENCED = re.compile(r"(\s*)```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)


def read_text(path: Path, max_bytes: int) -> str:
    """Text with plain line ends, plain spaces and composed accents. Lines keep their numbers."""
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
    declared = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    try:
        return data.decode(declared or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if not declared and not _NOT_WESTERN.search(data):
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            pass
    raise FileError(path, "the text is in an unknown encoding, or in two. Save the file as UTF-8.", line)


def _unmarked_utf16(data: bytes) -> str | None:
    start = data[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(high_bytes) * 0.7:
            return encoding
    return None
