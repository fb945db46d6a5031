"""Values that are plain from the code: a constant key, and the keys of a table."""

from repo_doctor.analysis.flow import variables
from repo_doctor.analysis.flow.bindings import Write
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import entries
from repo_doctor.analysis.flow.trail import Trail
from repo_doctor.languages.values import Term

_MOST_LINKS = 4


def constant(program: Program, trail: Trail, term: Term) -> str | None:
    found = only_value(program, trail, term)
    return found.name if found.kind in ("text", "number") else None


def written_key(program: Program, trail: Trail, write: Write) -> str | None:
    if write.key is None:
        return None
    is_named = write.key is write.whole.first or write.whole.second.kind == "pair"
    return write.key.name if is_named else constant(program, trail, write.key)


def keys_of(program: Program, trail: Trail, table: Term) -> tuple[str, ...]:
    """Empty unless the table is written out in full."""
    found = only_value(program, trail, table)
    if found.kind == "list":
        return tuple(each.name for each in found.parts if each.kind == "text")
    return tuple(key for key, _, _ in entries(found) if key) if found.kind == "record" else ()


def arm_keys(switch: Term) -> tuple[str, ...]:
    return tuple(each.name for arm in switch.rest for each in arm.first.walk() if each.kind == "text")


def traced_constants(program: Program, trail: Trail, key: Term) -> list[str]:
    """What the trace's own callers pass for a key, when all of them pass constants."""
    here = trail.showing(trail.symptom.turned("value")).to(key)
    sources = list(variables.from_name(program, here)) if key.kind == "name" else []
    is_plain = all(each.term.kind == "text" and each.weight == here.weight for each in sources)
    return [each.term.name for each in sources] if is_plain else []


def only_value(program: Program, trail: Trail, term: Term) -> Term:
    """What a name stands for, as far as there is only one thing that it can be."""
    here = trail.showing(trail.symptom.turned("value")).to(term)
    for _ in range(_MOST_LINKS):
        if here.term.kind == "call" and here.term.name == "freeze":
            here = here.to(here.term.second or here.term.first)
        sources = list(variables.from_name(program, here)) if here.term.kind == "name" else []
        if len(sources) != 1 or sources[0].path:
            break
        if sources[0].link == "passed" and not any(each.function.holds(here.term) for each in here.entered):
            break  # The callers that were found may not be all.
        here = sources[0]
    return here.term
