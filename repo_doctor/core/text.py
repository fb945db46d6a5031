"""Text as people save and quote it."""

import codecs
import re

CODE_SPAN = re.compile(r"`([^`]+)`")

_SNIFFED_BYTES = 8000
_GAP = re.compile(r"…|\[redacted\]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark names, or UTF-16 when every other byte is zero."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    head = head[:_SNIFFED_BYTES]
    pairs = len(head) // 2
    if pairs >= 4 and b"\0\0" not in head:
        for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
            if head[offset::2].count(0) > 0.9 * pairs:
                return encoding
    return None


def decode(data: bytes) -> str | None:
    """Text with LF line ends, or `None` for binary data."""
    if encoding := wide_encoding(data):
        text = data.decode(encoding, "replace")
    elif b"\0" in data[:_SNIFFED_BYTES]:
        return None
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = "\n".join(map(_decode_line, data.split(b"\n")))
    if "\0" in text[:_SNIFFED_BYTES]:
        return None
    return text.replace("\r\n", "\n")


def _decode_line(line: bytes) -> str:
    """One line at a time, since a log or a patch mixes text from many files."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1")


def split_lines(text: str) -> list[str]:
    """Lines as git counts them; `str.splitlines` also splits at form feeds."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def is_quoted_from(quote: str, text: str) -> bool:
    """Whether the quote's pieces stand in the text in order. White space aside, and "…" for a cut."""
    pieces = [squeezed for piece in _GAP.split(quote) if (squeezed := "".join(piece.split()))]
    text = "".join(text.split())
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return bool(pieces)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
