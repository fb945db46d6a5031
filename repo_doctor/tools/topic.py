"""The `topic` tool."""

from typing import Self

from pydantic import Field

from repo_doctor.analysis.explaining.answer import answer
from repo_doctor.analysis.explaining.concepts import concepts_of
from repo_doctor.analysis.explaining.relevance import Relevance
from repo_doctor.core.case import Result
from repo_doctor.core.evidence import Search
from repo_doctor.tools.tool import Tool
from repo_doctor.tools.workspace import Workspace


class Topic(Tool[bool]):
    """Find the code that a question in plain words is about, and say what it does and what calls it.

    It knows synonyms and Chinese, and finds nothing when the code lacks the question's subject. `under` is a path.
    """

    question: str = Field(min_length=1, max_length=2000)
    under: str = ""

    def named_paths(self) -> tuple[str, ...]:
        return (self.under,) if self.under else ()

    def fallback(self) -> Self | None:
        return self.model_copy(update={"under": ""}) if self.under else None

    def run(self, workspace: Workspace) -> Result[bool]:
        index = workspace.index
        relevance = Relevance(index, concepts_of(self.question))
        ranked = relevance.best(self.under.strip("/").removeprefix("./").removesuffix("."))
        searched = [Search(concept.word, relevance.files) for concept in relevance.lacking if not ranked]
        words = ", ".join(concept.word for concept in relevance.concepts) or self.question
        searched.append(Search(f"{words} (together)" if len(relevance.concepts) > 1 else words, relevance.files))
        statements = tuple(answer(index, ranked, relevance.concepts)) if ranked else ()
        return Result(bool(ranked), statements=statements, searched=tuple(searched))
