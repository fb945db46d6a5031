"""Runs the parser under a time limit, since its error recovery is very slow on text that is not code."""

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
