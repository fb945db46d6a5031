"""The user's text, from arguments, a file or a pipe, however it was saved."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from repo_doctor.core.errors import InputError
from repo_doctor.core.limits import MAX_INPUT_BYTES, MEGABYTE
from repo_doctor.core.text import decode, wide_encoding

Condense = Callable[[Iterable[str]], str]

_LONGEST_LINE = MEGABYTE
_SNIFFED_BYTES = 8000
_CONTROLS = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
_MOST_CONTROLS = 0.02
_COMPRESSED = (b"\x1f\x8b", b"PK\x03\x04", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


def given_text(words: Sequence[str] | None, file: str | None = None, condense: Condense | None = None) -> str:
    """The words; or the file; or, for `-` or no words, standard input."""
    if words and file:
        raise InputError("Give either text or --file, not both.")
    if words and list(words) != ["-"]:
        return _with_line_feeds(" ".join(words).encode(errors="replace").decode())
    if not file and not words and (not sys.stdin or sys.stdin.isatty()):
        raise InputError("There is no text: give it as an argument or through a pipe.")
    return file_text(file or "-", condense)


def file_text(name: str, condense: Condense | None = None) -> str:
    """`condense` streams what is too large to hold, and keeps the part that matters."""
    label = "The input" if name == "-" else name
    try:
        with _opened(name) as stream:
            head = stream.read(MAX_INPUT_BYTES + 1)
            text = decode(head) or decode(_without_stray_zeros(head))
            if text is None:
                cause = "compressed; unpack it first" if head.startswith(_COMPRESSED) else "binary data, not text"
                raise InputError(f"{label} is {cause}.")
            if len(head) <= MAX_INPUT_BYTES:
                return _with_line_feeds(text)
            if not condense:
                raise InputError(f"{label} is larger than {MAX_INPUT_BYTES // MEGABYTE} MB.")
            del text
            return condense(_lines(head, stream))
    except OSError as error:
        raise InputError(f"{label} cannot be read: {error.strerror}.") from error


def _without_stray_zeros(data: bytes) -> bytes:
    """Logs get them from rotation, crashes and Docker's framing. Binary data has other control bytes too."""
    rest = data.replace(b"\0", b"")
    head = rest[:_SNIFFED_BYTES]
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return rest if controls <= _MOST_CONTROLS * len(head) and not data.startswith(_COMPRESSED) else data


def _opened(name: str) -> contextlib.AbstractContextManager[BinaryIO]:
    if name != "-":
        return Path(name).open("rb")
    return contextlib.nullcontext(sys.stdin.buffer if sys.stdin else io.BytesIO())


def _lines(head: bytes, rest: BinaryIO) -> Iterator[str]:
    import codecs
    import itertools

    starts = range(0, len(head), MEGABYTE)
    blocks = itertools.chain(
        (head[start : start + MEGABYTE] for start in starts), iter(lambda: rest.read(MEGABYTE), b"")
    )
    unfinished = ""
    for block in codecs.iterdecode(blocks, wide_encoding(head) or "utf-8", "replace"):
        *lines, unfinished = (unfinished + block).split("\n")
        unfinished = unfinished[:_LONGEST_LINE]
        yield from (line.removesuffix("\r") for line in lines)
    yield unfinished


def _with_line_feeds(text: str) -> str:
    text = text.replace("\r\n", "\n")
    return text if "\n" in text.rstrip() else text.replace("\r", "\n")
