"""Traces inside strings: JSON logs, to any depth, and the same escapes in logfmt, `repr` or JSON that was cut off."""

import json
import re
from collections.abc import Iterator
from typing import Any

from repo_doctor.traces.scanning import LOCATION

_DEPTH = 3
_MOST_BROKEN_RECORDS = 100
_START = r'\{\s*+"|^\[\s*+"'
_ESCAPED_BREAK = r"\\n(?: {2}|\\++t|#\d|at |Traceback|\\++n|[Ss]tack)"
_ESCAPES = {"n": "\n", "r": "", "t": "\t", "\\": "\\", '"': '"', "'": "'", "/": "/"}
_MESSAGE_KEY = r"(?i)m(?:essage|sg)$|err(?:or)?$|panic$"


def opened(text: str) -> tuple[str, list[Any]]:
    """The text with each record replaced by the strings of it that matter, and the records themselves."""
    records: list[Any] = []
    for _ in range(_DEPTH):
        pieces = list(_pieces(text))
        found = [piece for piece in pieces if not isinstance(piece, str)]
        records += found
        keys = {key for record in found for key, value in _strings(record) if re.search(LOCATION, value)}
        before, text = text, "".join(piece if isinstance(piece, str) else _told(piece, keys) for piece in pieces)
        if not keys and re.search(_ESCAPED_BREAK, text):
            text = "\n".join(map(_unescaped, text.split("\n")))
        if text == before:
            break
    return text, records


def _pieces(text: str) -> Iterator[Any]:
    """Plain text and the JSON records in it, in turn. A record ends its line: JSON in a message or in code stays."""
    decoder = json.JSONDecoder(strict=False)
    done = tried = broken = 0
    for start in re.finditer(_START, text, re.MULTILINE):
        if start.start() < tried:
            continue
        line_end = text.find("\n", start.start())
        line = text[start.start() : len(text) if line_end < 0 else line_end]
        tried = start.start() + len(line)
        spans_lines = "\n" in start[0]
        try:
            record, length = decoder.raw_decode(text[start.start() :] if spans_lines else line)
        except (ValueError, RecursionError):
            broken += spans_lines
            if broken > _MOST_BROKEN_RECORDS:
                break
            continue
        if (spans_lines or not line[length:].strip(" \t,]'`")) and _is_record(text, start.start(), record):
            yield text[done : start.start()]
            yield record
            done = tried = start.start() + length
    yield text[done:]


def _is_record(text: str, start: int, value: Any) -> bool:
    if start == 0 or text[start - 1] == "\n":
        return True
    lead = text[max(start - 200, 0) : start].rpartition("\n")[2]
    return not re.search(r"(?:Error|Exception)\b|=|return |\($", lead) or any(
        re.search(LOCATION, string) for _, string in _strings(value)
    )


def _strings(record: Any) -> Iterator[tuple[str, str]]:
    pending: list[tuple[str, Any]] = [("", record)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += ((key, item) for item in reversed(value))


def _told(record: Any, keys: set[str]) -> str:
    """The fields that hold frames anywhere in the log, since a trace may be spread over one record for each line."""
    strings = list(_strings(record))
    told = [value.removesuffix("\n") for key, value in strings if key in keys]
    if len({key for key, _ in strings} & keys) > 1:  # A caller's file and line stand in a field of their own.
        told = [value for value in told if " " in value or "\n" in value]
    if "\n" in "\n".join(told):
        told[:0] = (value for key, value in strings if key not in keys and re.search(_MESSAGE_KEY, key))
    return "\n".join(told)


def _unescaped(line: str) -> str:
    if not (re.search(_ESCAPED_BREAK, line) and re.search(LOCATION, line)):
        return line
    return re.sub(r"\\(?:u((?![dD])[0-9a-fA-F]{4})|(.))", _character, line)


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _ESCAPES.get(escape[2], escape[0])
