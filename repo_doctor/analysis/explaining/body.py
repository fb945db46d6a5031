"""What a function does, in order; what it raises; and which of its lines bear on a question."""

import re
from collections.abc import Iterator, Sequence

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.actions import Action, Bodies
from repo_doctor.analysis.explaining.concepts import Concept, share_in
from repo_doctor.analysis.explaining.phrases import conditions, is_result, phrase, remark
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim, Fact
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import Resolver

_MOST_STEPS = 4
_MOST_RAISES = 3
_PASSES_ON_AN_ERROR = re.compile(r"\w*[eE]rr\w* != nil")
_MAKES_AN_ERROR = re.compile(r"\b(?:Errorf|errors\.New|Err)\(")
_LOGS = re.compile(r"(?:\w+\.)*_?(?:log(?:ger|ging)?|console|debug|warnings|deprecate)\b", re.IGNORECASE)


class Body:
    def __init__(self, index: Index, found: Located) -> None:
        self._index = index
        self._found = found
        self._writer = Writer(index)
        self._actions = index.service(Bodies).actions(found)

    def steps(self) -> Iterator[Claim]:
        """The few actions that say the most, in the order in which they are written."""
        left = {action: worth for action in self._actions if (worth := self._worth(action)) > 0}
        chosen: list[Action] = []
        while left and len(chosen) < _MOST_STEPS:
            chosen.append(best := max(left, key=left.__getitem__))
            del left[best]
            for action in left:  # A second action of the same branch, or with the same callee, adds less.
                if (best.guards and action.guards[-1:] == best.guards[-1:]) or self._is_repeat(action, best):
                    left[action] /= 3
        for number, action in enumerate(sorted(chosen, key=lambda action: action.term.start)):
            words = self.told(action)
            opening = "" if len(chosen) == 1 else "then" if number else "first" if action is self._actions[0] else ""
            yield self._writer.claim("step", f"{opening}{' ' if words.startswith('it ') else ', '}{words}".lstrip(", "))

    def told(self, action: Action, writer: Writer | None = None, *, with_callee: bool = True) -> str:
        """An action, with its comment or else what its callee says of itself."""
        writer = writer or self._writer
        words = phrase(writer, action)
        callee = self._callee(action) if with_callee else None
        told = remark(self._index, action) or (callee and prose.summary(prose.documentation(self._index, callee)[:1]))
        return f"{words}: {writer.quote(*told)}" if told else words

    def failures(self) -> Iterator[Claim]:
        """One claim for all that it raises itself, and one for the errors that it returns."""
        writer = self._writer
        outline = self._index.outline(self._found.path)
        names = {raised.line: raised.name for raised in (outline.raises if outline else ()) if raised.name}
        raising = [action for action in self._actions if action.term.kind == "raise" and action.line in names]
        if raising:
            ways: dict[str, list[str]] = {}
            for action in raising[:_MOST_RAISES]:
                name = writer.code(names[action.line], self._found.path, action.line)
                ways.setdefault(name, []).extend(conditions(writer, action, 1))
            text = "; ".join(f"{name} {listed(dict.fromkeys(when), joint='or')}".strip() for name, when in ways.items())
            more = f"; and in {len(raising) - _MOST_RAISES} more places" if len(raising) > _MOST_RAISES + 1 else ""
            verb = "throws" if raising[0].term.text.startswith("throw") else "raises"
            yield writer.claim("raises", f"It {verb} {text}{more}", Fact("raises", names[raising[0].line]))
        elif returning := [action for action in self._actions if _returns_new_error(action)]:
            yield writer.claim("raises", "; ".join(phrase(writer, action) for action in returning[:2]))

    def bearing_on(self, concepts: Sequence[Concept], most: int) -> list[Action]:
        """The actions whose code, condition and comment hold the most of a question."""

        def share(action: Action) -> float:
            comment = remark(self._index, action)
            own = action.term.text.partition("{\n")[0][:300]
            guards = " ".join(
                guard.term.text.partition("\n")[0] for guard in action.guards[-2:] if guard.kind != "inside"
            )
            whole = share_in(concepts, f"{own} {guards} {comment.text if comment else ''}")
            return whole and whole + 0.3 * share_in(concepts, own) + 0.03 * min(self._worth(action), 4)

        shares = {action: share(action) for action in self._actions}
        best = sorted((action for action in shares if shares[action]), key=lambda action: -shares[action])[:most]
        return [action for action in best if shares[action] >= 0.6 * shares[best[0]]]

    def _worth(self, action: Action) -> float:
        term = action.term
        guard = action.guards[-1] if action.guards else None
        is_plumbing = guard and _PASSES_ON_AN_ERROR.fullmatch(guard.term.text)
        if term.kind == "raise" or is_plumbing or _returns_new_error(action) or _LOGS.match(term.text):
            return 0
        if (term.kind == "assign" and not term.second) or (term.kind in ("other", "name") and not term.parts):
            return 1 if is_result(term) else 0
        worth = 1.0 + 3 * bool(self._callee(action)) + 1.5 * bool(remark(self._index, action))
        worth += any(part.kind == "call" for part in term.walk()) + 2 * (term.kind == "yield")
        if is_result(term):
            worth += 4 if action is self._actions[-1] else 1
        depth = sum(guard.kind != "inside" for guard in action.guards)
        return worth * 0.85**depth * (0.5 if any(guard.kind == "error" for guard in action.guards) else 1)

    def _is_repeat(self, action: Action, other: Action) -> bool:
        callee = self._callee(action)
        return callee is not None and callee == self._callee(other)

    def _callee(self, action: Action) -> Located | None:
        """What the action's outermost call runs, if that is in the repository."""
        call = next(
            (part for part in action.term.walk(lambda part: part.kind != "function") if part.kind == "call"), None
        )
        outline = self._index.outline(self._found.path)
        if call is None or not outline:
            return None
        line = call.line
        written = next((each for each in outline.calls if each.line == line and each.name == call.name), None)
        meaning = self._index.service(Resolver).callee(self._found.path, written) if written else None
        return meaning.definition if meaning and meaning.definition != self._found else None


def _returns_new_error(action: Action) -> bool:
    return is_result(action.term) and bool(action.guards) and bool(_MAKES_AN_ERROR.search(action.term.text[:80]))
