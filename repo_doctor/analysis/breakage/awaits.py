"""Calls of asynchronous functions whose result is taken for the value itself."""

import re
from typing import NamedTuple

from repo_doctor.analysis.breakage.callees import Callee
from repo_doctor.analysis.breakage.calls import CallSite
from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.side import Side

_AWAITABLE = re.compile(r"Promise|Awaitable|Coroutine|Future|Task|Deferred|\b(?:then|async|asyncio)\b")
_COROUTINE_MEMBERS = re.compile(r"\.(?:close|send|throw|__await__|cr_\w+)\b")


class Unawaited(NamedTuple):
    site: CallSite
    was_plain: bool
    """The function has only now been made asynchronous."""
    is_sure: bool


def unawaited(comparison: Comparison, site: CallSite) -> Unawaited | None:
    after, use, callee = comparison.after, site.use, site.callee
    if not _is_async(callee) or use.fate == "awaited" or not callee.certain:
        return None
    is_python = after.language(site.path) == "python"
    written = after.table(callee.target.path).text_of(callee.target.definition)
    if re.search(r"\byield\b", written) or (
        is_python and _COROUTINE_MEMBERS.search(after.line(site.path, use.end_line))
    ):
        return None
    fate = _fate_of_variable(after, site) if use.fate == "kept" else use.fate
    is_wrong = fate in ("used", "tested") or (fate == "dropped" and is_python)
    if fate == "awaited" or (site.is_written and (not is_wrong or after.is_waived(*site.place))):
        return None
    earlier = [old for old in site.earlier(comparison) if old.use.fate == use.fate]
    if any(old.callee and _is_async(old.callee) for old in earlier):
        return None
    plain = [old.callee for old in earlier if old.callee]
    if not site.is_written and (not plain or (not is_wrong and _gave_awaitable(comparison.before, plain[0]))):
        return None
    if not is_wrong and _handles_awaitables(after, site):
        return None
    overrides = after.resolver.overrides(callee.target) if callee.is_virtual else []
    is_always = all("async" in each.definition.modifiers for each in overrides)
    return Unawaited(site, bool(plain), is_wrong and is_always)


def _is_async(callee: Callee) -> bool:
    return "async" in callee.target.definition.modifiers


def _gave_awaitable(before: Side, callee: Callee) -> bool:
    return bool(_AWAITABLE.search(before.table(callee.target.path).text_of(callee.target.definition)))


def _handles_awaitables(after: Side, site: CallSite) -> bool:
    """An asynchronous JavaScript function may return a promise, and any may hand one to what waits for it."""
    around = after.table(site.path).outline.enclosing(site.use.line)
    line = after.line(*site.place)
    if re.search(r"\b(?:await|expect|asyncio|Promise)\b", line):
        return True
    is_returned = after.language(site.path) != "python" and re.search(r"\breturn\b|=>", line)
    return bool(is_returned and around and "async" in around.modifiers)


def _fate_of_variable(after: Side, site: CallSite) -> str:
    """What is done with a local variable that holds nothing but the result."""
    name = site.use.kept_as
    if not name.isidentifier():
        return "used" if re.match(r"[{\[(]|\w+,", name) else "kept"
    uses = [use for use in after.uses(site.path, [name]) if use.chain.dotted == name and use.line >= site.use.line]
    own = [use for use in uses if [each.line for each in use.chain.bindings] == [site.use.line]]
    fates = {use.fate for use in own if not _COROUTINE_MEMBERS.search(after.line(site.path, use.line))}
    if "awaited" in fates or any(use.fate == "awaited" for use in uses if use not in own and not use.chain.bindings):
        return "awaited"
    return "used" if "used" in fates or ("tested" in fates and "passed" not in fates) else "kept"
