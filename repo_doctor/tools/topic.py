"""The `topic` tool."""

from typing import Self

from pydantic import Field

from repo_doctor.analysis.explaining.answer import answer
from repo_doctor.analysis.explaining.concepts import concepts_of
from repo_doctor.analysis.explaining.question import unread
from repo_doctor.analysis.explaining.relevance import Relevance
from repo_doctor.core.case import Result
from repo_doctor.core.evidence import Search
from repo_doctor.tools.tool import Tool
from repo_doctor.tools.workspace import Workspace


class Topic(Tool[bool]):
    """Find the code that a question in plain words is about, and say what it does and what calls it.

    Likeliest first. It knows synonyms and Chinese, and finds nothing when the subject is absent. `under` is a path.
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
        concepts, files = relevance.words.concepts, len(relevance.words.corpus.paths)
        searched = [Search(concept.word, files) for concept in relevance.words.lacking if not ranked]
        searched.append(Search(" + ".join(concept.word for concept in concepts) or self.question, files))
        statements = tuple(answer(index, ranked, concepts)) if ranked else ()
        return Result(bool(ranked), statements=statements, searched=tuple(searched), warnings=unread(workspace.request))
