"""A crash in words."""

import re
from collections.abc import Iterator

from repo_doctor.analysis.frames.crash import Crash, Site
from repo_doctor.analysis.frames.files import is_foreign, provider
from repo_doctor.analysis.frames.names import name_of
from repo_doctor.core.claims import Claim
from repo_doctor.core.evidence import CUT
from repo_doctor.core.roles import role_of
from repo_doctor.core.secrets import redact
from repo_doctor.core.text import counted
from repo_doctor.repo.snapshot import Snapshot
from repo_doctor.traces import Failure

_QUOTED_CHARS = 200
_NAMED_TESTS = 3
_STACK_VERBS = {
    "freed": "freed the memory here",
    "allocated": "allocated the memory here",
    "created": "started the goroutine here",
    "previous": "made the other access of the race here",
}


def crash_claim(crash: Crash, snapshot: Snapshot) -> Claim:
    lines = snapshot.cite(crash.site.path, crash.site.line)
    sentences = (_what(crash, lines.quote), _wrapped(crash.failure), _how_often(crash.failure), _moved(crash.site))
    return Claim("crash", " ".join(filter(None, sentences)), (lines,))


def frame_claims(crash: Crash, snapshot: Snapshot) -> tuple[Claim, ...]:
    """Why each definition on the stack is a suspect, nearest to the crash first and tests last."""
    claims: dict[object, Claim] = {}
    for site, reason in sorted(_reasons(crash), key=lambda found: role_of(found[0].path) == "test"):
        lines = snapshot.cite(site.path, site.line)
        if lines.quote.strip():
            claims.setdefault((site.path, site.definition), Claim("frame", f"{_subject(site)} {reason}.", (lines,)))
    return tuple(claims.values())


def _reasons(crash: Crash) -> Iterator[tuple[Site, str]]:
    yield crash.site, "is where the error shows"
    yield from ((sites[0], _STACK_VERBS[label]) for label, sites in crash.stacks if label in _STACK_VERBS)
    for called, site in zip(crash.sites, crash.sites[1:], strict=False):
        into = f" into {called.definition.name}" if called.definition else ""
        yield site, f"is on the stack: this line leads{into or ' to the crash'}"
    yield from (
        (site, f"caught the error and raised {_short_type(error)} here") for error, site in crash.wrappers if error.type
    )


def _what(crash: Crash, line: str) -> str:
    failure, subject = crash.failure, _subject(crash.site)
    error = _quoted(": ".join(filter(None, (_short_type(failure), failure.message.partition("\n")[0]))))
    if failure.static:
        return f"{subject} is rejected with {error}."
    if not error:
        return f"The deepest frame in this repository is in {_subject(crash.site, 'top')}; the trace does not name the error."
    if not crash.callee:
        return f"{subject} {'failed' if role_of(crash.site.path) == 'test' else 'crashed'} with {error}."
    called = name_of(crash.callee.function).as_called
    if called and re.search(rf"(?<!\w){re.escape(called)}\s*[(<]", line):
        return f"{subject} calls `{called}`, which failed with {error}."
    if package := provider(crash.callee.path):
        return f"{subject} calls into {_quoted(package)}, which failed with {error}."
    if not crash.callee.path or is_foreign(crash.callee.path) or crash.language in ("java", "csharp"):
        return f"{subject} crashed with {error}, raised in library code that this line runs."
    outside = _quoted("/".join(crash.callee.path.split("/")[-2:]))
    return f"{subject} calls into {outside}, which is not in this checkout and failed with {error}."


def _subject(site: Site, top: str = "Top") -> str:
    if site.definition:
        return f"`{site.definition.symbol}`"
    return f"{top}-level code in `{site.path.rpartition('/')[2]}`"


def _wrapped(failure: Failure) -> str:
    outermost = failure.wrappers[-1] if failure.wrappers else None
    if not outermost or not outermost.type:
        return ""
    return f"That is the root of {_quoted(outermost._replace(type=_short_type(outermost)).headline, 100)}."


def _how_often(failure: Failure) -> str:
    if len(failure.tests) > 1:
        named = ", ".join(_quoted(test, 60) for test in failure.tests[:_NAMED_TESTS])
        more = ", …" if len(failure.tests) > _NAMED_TESTS else "."
        return f"{counted(max(failure.count, len(failure.tests)), 'test')} fail this way: {named}{more}"
    return f"It occurs {counted(failure.count, 'time')}." if failure.count > 1 else ""


def _moved(site: Site) -> str:
    stated = site.frame.line
    doubt = "" if site.exact else " The line is the nearest match, and not certain."
    if site.compiled:
        return f"The trace points at line {stated} of the compiled file; this is its source.{doubt}"
    if not stated:
        return "The trace gives no line number, so the line was chosen by what it does."
    if site.moved and site.exact:
        return f"The trace is of another version: its line {stated} has moved to line {site.line}."
    if site.moved:
        return f"The trace is of another version: its line {stated} has moved or changed.{doubt}"
    return "" if site.exact else "The code here has changed since the trace was made."


def _short_type(failure: Failure) -> str:
    """Without its package, unless the name alone says nothing."""
    short = re.split(r"[.\\]", failure.type)[-1]
    return short if short.lower() != "error" and " " not in failure.type else failure.type


def _quoted(text: str, most: int = _QUOTED_CHARS) -> str:
    text = re.sub("[“”]", '"', redact(text).strip())  # Half a secret would not be recognised later.
    return f"“{text if len(text) <= most else text[:most] + CUT}”" if text else ""
