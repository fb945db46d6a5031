"""Runs the parser, and shields it: its error recovery is slow on text that is not code, and loses what is near."""

import re
from time import thread_time

from tree_sitter import Language, Parser, Tree

from repo_doctor.languages import Unparsable

_ALWAYS_QUICK_BYTES = 16_000
# Small, because `Node.text` reads a chunk each time.
_CHUNK_BYTES = 2048
# Processor time, so that a busy machine gives the same result. Real code parses ten times faster than this.
_BASE_SECONDS = 1.0
_SECONDS_PER_BYTE = 2e-6
_REPORTS_PER_LOOK = 16
_SPACES = b" " * 10 + b"\n" + b" " * 245


def parse_in_time(grammar: Language, source: bytes) -> Tree:
    parser = Parser(grammar)
    if len(source) <= _ALWAYS_QUICK_BYTES:
        return parser.parse(source)
    deadline = thread_time() + _BASE_SECONDS + len(source) * _SECONDS_PER_BYTE
    reports = 0

    def is_late(_offset: int, _has_error: bool) -> bool:
        nonlocal reports
        reports += 1
        return reports % _REPORTS_PER_LOOK == 0 and thread_time() > deadline

    try:
        # The parser reports progress only when it reads through a function.
        return parser.parse(lambda offset, _: source[offset : offset + _CHUNK_BYTES], progress_callback=is_late)
    except ValueError:
        raise Unparsable("It takes too long to parse, so it is probably not source code.") from None


def blank(text: bytearray, start: int, end: int) -> None:
    """Hides a range from the parser, and keeps its line breaks."""
    text[start:end] = text[start:end].translate(_SPACES)


def blanked(pattern: re.Pattern[bytes], source: bytes) -> bytes:
    """The source with the first group of each match hidden."""
    text = bytearray(source)
    for found in pattern.finditer(source):
        blank(text, *found.span(1))
    return bytes(text)
