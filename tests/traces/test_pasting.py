"""However a trace is wrapped, it keeps its frames; and no text breaks the reader."""

import re
from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repo_doctor import traces
from repo_doctor.traces import huge
from tests.traces.pasting import WAYS, each_line
from tests.traces.recorded import CASES, RAW, trace, trace_numbered

TEXTS = [trace(case) for case in RAW]
PIECES = [line for case in CASES for line in trace(case).split("\n")[:12] if len(line) < 300]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def told(text):
    return [
        (failure.type, failure.count, [(f.path.rpartition("/")[2], f.line) for f in failure.frames if f.line][:2])
        for failure in traces.parse(text)
    ]


@pytest.mark.parametrize("way", WAYS)
def test_a_known_wrapping_keeps_the_frames(way):
    assert [told(WAYS[way](text)) for text in TEXTS] == [told(text) for text in TEXTS]


@seeded
@given(
    st.sampled_from(TEXTS),
    st.lists(
        st.sampled_from(["2026-03-09T14:21:{n}Z", "[{id}]", "web.1", "WARN", "pod/a-7f", "#{n}", "<3>"]), min_size=1
    ),
    st.sampled_from([" ", ": ", " | ", " - ", "\t", " >> "]),
)
def test_any_prefix_keeps_the_frames(text, fields, separator):
    assert told(each_line(" ".join(fields[:6]) + separator)(text)) == told(text)


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=20)), st.sampled_from(["\n", " ", ""]), st.integers(0, 400))
def test_no_text_raises(pieces, separator, cut):
    for failure in traces.parse(separator.join(pieces)[cut:]):
        assert failure.count > 0
        assert all(frame.line >= 0 and "\\" not in frame.path for frame in failure.frames)


@pytest.mark.parametrize(
    "text",
    [
        '{"a":' * 100_000 + "1",
        '{"values": [{"stacktrace": {"frames": [1, {"lineno": "x", "filename": 2, "context": [[]]}]}}]}',
        'File "a.py", line ' + "9" * 5000,
        "The failures of a long log (version 1):\n[[1]]",
    ],
    ids=range(4),
)
def test_odd_text_is_read_without_harm(text):
    assert all(frame.line < 10**9 for failure in traces.parse(text) for frame in failure.frames)


@pytest.mark.parametrize("number", [18, 27, 31])
def test_a_line_that_is_full_by_chance_is_not_joined(number):
    text = WAYS["unindented"](trace_numbered(number))
    functions = {
        tuple(frame.function for frame in traces.parse(re.sub("/(?=app/|go/)", "/" + "x" * n, text))[0].frames)
        for n in range(45)
    }
    assert len(functions) == 1


def test_two_processes_crashing_at_once_are_told_apart():
    first, second = (trace_numbered(number).splitlines() for number in (27, 28))
    log = "\n".join(f"web-1 | {one}\nweb-2 | {other}" for one, other in zip_longest(first, second, fillvalue=""))
    assert told(log) == [*told(trace_numbered(27)), *told(trace_numbered(28))]


def test_a_condensed_log_keeps_its_counts_whatever_the_windows_cut(monkeypatch):
    monkeypatch.setattr(huge, "_WINDOW_CHARS", 20_000)
    monkeypatch.setattr(huge, "_OVERLAP_CHARS", 5000)
    log = "".join(trace_numbered(number) + "served\n" * 3 for number in [27, 29, 11, 37, 27] * 25)
    condensed = traces.condense(log.split("\n"))
    assert len(condensed) < len(log) / 20
    assert sorted(failure.count for failure in traces.parse(condensed)) == [25, 25, 25, 50]
    assert sorted(told(condensed)) == sorted(told(log))


def test_a_log_with_no_failure_condenses_to_nothing():
    assert traces.condense(["served 1"] * 10) == ""
