"""The long stretches of a log between its traces, which would cost time and tell nothing."""

import re

from repo_doctor.traces.scanning import LOCATION, SKIPPED

_SHORT_TEXT = 100_000
_MARGIN_CHARS = 3000


def near_locations(text: str) -> str:
    if len(text) <= _SHORT_TEXT:
        return text
    marks = [
        found.start() for pattern in (LOCATION, r"Exception:", r"\.py in ") for found in re.finditer(pattern, text)
    ]
    spans: list[list[int]] = []
    for mark in sorted(marks):
        if not spans or mark - _MARGIN_CHARS > spans[-1][1]:
            spans.append([max(mark - _MARGIN_CHARS, 0), 0])
        spans[-1][1] = mark + _MARGIN_CHARS
    return SKIPPED.join(text[start:end] for start, end in spans)
