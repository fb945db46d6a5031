"""Calls that do not fit their function, and did before the change or are new."""

from typing import NamedTuple

from repo_doctor.analysis.breakage.callees import Callee, without_receiver
from repo_doctor.analysis.breakage.calls import CallSite
from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.signatures import Misfit, is_required, misfit, positional, shape, shifted
from repo_doctor.languages.uses.use import Arguments


class BadCall(NamedTuple):
    site: CallSite
    misfit: Misfit
    fitted: Callee | None
    """The function as it was, if the change to it is what is at fault."""
    is_sure: bool


def bad_call(comparison: Comparison, site: CallSite) -> BadCall | None:
    after, arguments, callee = comparison.after, site.use.arguments, site.callee
    assert arguments
    problem = callee.misfit(arguments)
    if "javascript" in (after.language(site.path), after.language(callee.target.path)):
        # Plain JavaScript takes any number of arguments.
        problem = None
    if problem and problem.what in ("excess", "unknown") and after.language(site.path) == "php":
        problem = None
    if not problem:
        return None if site.is_written else _shifted(comparison, site, arguments)
    if site.is_written and after.expects_failure(*site.place, site.use.offset):
        return None
    earlier = site.earlier(comparison)
    if any(old.callee and old.use.arguments and old.callee.misfit(old.use.arguments) == problem for old in earlier):
        return None
    fitted = next((old.callee for old in earlier if old.callee and not old.callee.misfit(arguments)), None)
    if not fitted and not _is_miswritten(comparison, site):
        return None
    if fitted and problem.what == "lacks" and not arguments.keywords:
        # The last parameter is the one left empty, but the one to name is the one that was put in.
        old_names = {each.name for each in fitted.forms[0]}
        fresh = (each.name for each in positional(callee.forms[0]) if is_required(each) and each.name not in old_names)
        problem = problem._replace(name=next(fresh, problem.name)) if problem.name in old_names else problem
    is_excused = after.language(site.path) != "python" and after.is_waived(*site.place)
    is_sure = callee.certain and not is_excused and not after.table(site.path).outline.broken
    if callee.is_virtual and _an_override_fits(comparison, callee, arguments):
        if not fitted:
            return None
        is_sure = False
    return BadCall(site, problem, fitted, is_sure)


def _is_miswritten(comparison: Comparison, site: CallSite) -> bool:
    after = comparison.after
    is_known = site.callee.certain and after.names.linker(site.path).sees_all_definitions
    return site.is_written and is_known and not after.is_waived(*site.place)


def _shifted(comparison: Comparison, site: CallSite, arguments: Arguments) -> BadCall | None:
    callee = site.callee
    if len(callee.forms) > 1 or callee.target.path not in comparison.change.by_new_path:
        return None
    for old in site.earlier(comparison):
        if old.callee and len(old.callee.forms) == 1 and shape(old.callee.forms[0]) != shape(callee.forms[0]):
            is_same = old.callee.target.definition.symbol == callee.target.definition.symbol
            if is_same and (problem := shifted(old.callee.forms[0], callee.forms[0], arguments)):
                return BadCall(site, problem, old.callee, is_sure=False)
    return None


def _an_override_fits(comparison: Comparison, callee: Callee, arguments: Arguments) -> bool:
    after = comparison.after
    return any(not misfit(without_receiver(after, each), arguments) for each in after.resolver.overrides(callee.target))
