"""Decides what an answer is made of, from the question and from what the steps so far have found."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from repo_doctor.analysis.explaining.concepts import concepts_of, share_in
from repo_doctor.analysis.explaining.lookup import Meant
from repo_doctor.analysis.explaining.question import Name, read_question
from repo_doctor.analysis.explaining.writer import listed
from repo_doctor.core.case import Case
from repo_doctor.engines.local.leads import Lead, is_closed, result_of
from repo_doctor.tools.describe import Describe
from repo_doctor.tools.history import History
from repo_doctor.tools.symbols import Symbol, Symbols
from repo_doctor.tools.tool import Tool

_MOST_RIVALS = 2
"""With more definitions than this as likely as the first, the user is asked which is meant."""
_MOST_CHOICES = 5
_ALL_USERS = 150
_RUNS = ("function", "method")


class Part(NamedTuple):
    """A lead, and the kinds of its statements that go into the answer at this point. `None` takes them all."""

    lead: Lead
    kinds: tuple[str, ...] | None = None


def _part(purpose: str, call: Tool[Any], *kinds: str) -> Part:
    return Part(Lead(purpose, call), kinds or None)


class Inquiry:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._question = question = read_question(case.request.text)
        self._reply = (case.request.options.answer or "").strip()
        self._lookup = Symbols(names=tuple(name.text for name in question.names)) if question.names else None
        result = result_of(self._lookup, case) if self._lookup else None
        self._symbols: dict[Name, Symbol] = dict(zip(question.names, result.data if result else (), strict=False))

    def parts(self) -> Iterator[Part]:
        """In the order of the answer."""
        if self._question.intent == "tour":
            yield self._overview(".")
            return
        if self._lookup:
            yield Part(Lead("Find what the question names", self._lookup), ())
            if not is_closed(self._lookup, self._case):
                return
        if self._reply and (doubt := self._doubt()):
            yield from self._after_reply(*doubt)
        elif not self._doubt() and not self._absent():
            yield from self._answer()

    def question_back(self) -> str | None:
        if self._reply or not (doubt := self._doubt()):
            return None
        name, choices = doubt
        if not self._symbols[name].meant:
            return (
                f"Nothing is named `{name.text}`. Did you mean {listed((f'`{each}`' for each in choices), joint='or')}?"
            )
        found = self._symbols[name].meant.definitions
        options = (
            f"({number}) `{each.definition.symbol}` at {choice}"
            for number, (each, choice) in enumerate(zip(found, choices, strict=False), 1)
        )
        return f"{len(found)} definitions are named `{name.text}`. Which do you mean: {listed(options, joint='or')}?"

    def _doubt(self) -> tuple[Name, list[str]] | None:
        """A name that is misspelt or has many meanings, with what it may stand for."""
        for name, symbol in self._symbols.items():
            if symbol.nearest and (name.is_strict or self._is_bare(name)) and not self._is_a_topic(name):
                return name, list(symbol.nearest)
            if symbol.meant.rivals > _MOST_RIVALS and self._is_bare(name):
                return name, [
                    f"{each.path}:{each.definition.line}" for each in symbol.meant.definitions[:_MOST_CHOICES]
                ]
        return None

    def _is_a_topic(self, name: Name) -> bool:
        return not name.is_strict and name.text[1:].islower()

    def _is_bare(self, name: Name) -> bool:
        """Whether the question has no subject but this name."""
        words = concepts_of(self._question.without(name))
        return self._question.intent not in ("describe", "path") or all(word.weight < 1 for word in words)

    def _absent(self) -> bool:
        strict = [symbol for name, symbol in self._symbols.items() if name.is_strict]
        missing = [symbol for symbol in strict if not symbol.meant and not symbol.is_mentioned]
        return bool(missing) and (self._question.intent == "path" or missing[0] is strict[0])

    def _after_reply(self, name: Name, choices: list[str]) -> Iterator[Part]:
        reply = self._reply.strip("`()")
        number = 1 if reply.lower() in ("y", "yes") else int(reply) if reply.isdecimal() else 0
        chosen = choices[number - 1] if 1 <= number <= len(choices) else reply
        is_narrowing = chosen == reply and self._symbols[name].meant and name.text not in reply and ":" not in reply
        lookup = Symbols(names=(f"{reply}{'::' if '/' in reply else '.'}{name.text}" if is_narrowing else chosen,))
        yield Part(Lead("Find what the reply names", lookup), ())
        if (result := result_of(lookup, self._case)) and result.data[0].meant:
            self._symbols[name] = result.data[0]
            yield from self._answer()

    def _answer(self) -> Iterator[Part]:
        question = self._question
        found = {name: symbol.meant for name, symbol in self._symbols.items() if symbol.meant}
        defined = [name for name, meant in found.items() if meant.definitions]
        places = [
            name
            for name, meant in found.items()
            if meant.paths and (name.is_strict or "/" in name.text or self._is_bare(name))
        ]
        under = found[places[0]].paths[0] if places else ""
        if question.intent == "path" and defined and defined[0].start < question.goal_at:
            yield from self._path(defined[0], found)
            return
        subjects = [name for name in defined if self._is_bare(name) or self._is_about(name, found[name])]
        if subjects:
            subjects.sort(key=lambda name: not name.is_strict)
            words = question.without(*subjects, *places)
            is_comparison = len([name for name in subjects if name.is_strict or name.text[0].isupper()]) > 1
            for name in subjects[: 2 if is_comparison else 1]:
                yield from self._definition(
                    found[name], under, words, is_brief=is_comparison and question.intent == "describe"
                )
        elif places and self._is_bare(places[0]):
            yield self._overview(under, found[places[0]].line)
        else:
            yield from self._in_words(question.without(*places) if places else question.text, under)

    def _is_about(self, name: Name, meant: Meant) -> bool:
        """A function that a longer question names is its subject; a class is only where to look."""
        is_code = name.is_strict or name.text[1:] != name.text[1:].lower()
        others = self._question.without(*self._symbols)
        is_all = all(
            word.weight < 1 or word.word.lower() in ("difference", "differ", "区别") for word in concepts_of(others)
        )
        return (is_code and meant.definitions[0].definition.kind not in ("class", "interface", "module")) or is_all

    def _definition(self, meant: Meant, under: str, words: str, *, is_brief: bool = False) -> Iterator[Part]:
        intent, concepts = self._question.intent, concepts_of(words)
        likely = [each for each in meant.definitions if each.path.startswith(under)] or meant.definitions
        path, definition = max(likely[:20], key=lambda each: share_in(concepts, each.definition.symbol))
        place = f"{path}:{meant.line or definition.line}"
        is_synthetic = definition.kind == "field"
        place = f"{path}::{definition.symbol}" if is_synthetic else place
        about = words if intent == "describe" and any(concept.weight == 1 for concept in concepts) else ""
        describe = Describe(name=place, about=about)
        reading = f"Read {definition.symbol}"
        if is_brief:
            yield _part(reading, describe, "purpose", "detail", "signature", "bases")
            return
        asks_for_users = intent in ("callers", "impact", "tests")
        users = (
            Symbols(names=(place,), find="references", files=_ALL_USERS)
            if asks_for_users
            else Symbols(names=(place,), find="callers")
        )
        using = f"Find who uses {definition.symbol}"
        history = History(
            path=path, start_line=meant.line or definition.start_line, end_line=meant.line or definition.end_line
        )
        if intent == "tests":
            yield _part(using, users, "tests")
        if asks_for_users:
            yield _part(using, users, "callers", *["caller"] * (intent != "tests"), "tests")
            yield _part(reading, describe, "purpose", *["signature"] * (intent == "impact"))
        elif intent == "callees":
            yield _part(reading, describe, "purpose")
            yield _part("Follow its calls", _call_path(place, ""))
        else:
            if intent == "history":
                yield _part("Find the commit that last changed it", history)
            yield _part(reading, describe, "raises" if intent == "raises" else "line")
            yield _part(reading, describe)
            yield _part(using, users)
            yield _part("Find the commit that last changed it", history)
        if self._lookup and not self._reply and likely[0].definition == definition and not under:
            yield _part("Find what the question names", self._lookup, "namesakes")

    def _path(self, start: Name, found: dict[Name, Meant]) -> Iterator[Part]:
        question = self._question
        goal = next((name for name in found if name.start >= question.goal_at and found[name].definitions), None)
        words = question.without(start=question.goal_at)
        is_named = goal and (goal.is_strict or len(concepts_of(words)) <= 1)
        starts = found[start].definitions[: 1 + min(found[start].rivals, 1)]
        for path, definition in starts:
            call = _call_path(f"{path}:{definition.line}", goal.text if goal and is_named else f"{words} ")
            result = result_of(call, self._case)
            is_last = definition is starts[-1].definition
            yield Part(
                Lead(f"Follow the calls from {definition.symbol}", call),
                None if is_last or (result and result.data) else (),
            )
            if not is_closed(call, self._case) or (result and result.data):
                return
        if goal and is_named:
            yield _part(f"Find who uses {goal.text}", Symbols(names=(goal.text,), find="callers"), "callers")
        else:
            yield from self._definition(found[start], "", words)

    def _in_words(self, words: str, under: str) -> Iterator[Part]:
        from repo_doctor.tools.topic import Topic

        is_mentioned = any(symbol.is_mentioned and name.is_strict for name, symbol in self._symbols.items())
        if self._lookup and is_mentioned and self._question.intent != "describe":
            yield _part("Find what the question names", self._lookup, "mention")
            return
        yield _part("Find the code that the question is about", Topic(question=words or "?", under=under))

    def _overview(self, path: str, line: int | None = None) -> Part:
        from repo_doctor.tools.overview import Overview

        return _part(f"Survey {'the repository' if path == '.' else path}", Overview(path=path, line=line))


def _call_path(start: str, goal: str) -> Tool[bool]:
    from repo_doctor.tools.call_path import CallPath

    return CallPath(start=start, goal=goal)
