"""Fits the weights of `repo_doctor/analysis/explaining/signs.py`, and says how they hold on projects left out.

    python -m benchmarks.explain_fit TREES benchmarks/data/explain{,_more,_words,_science}.jsonl

Needs numpy and scipy. TREES has a folder `package-version` for each project. The candidates and their neighbours
depend on the weights, so run it again after a large change.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from repo_doctor.analysis.explaining.concepts import concepts_of
from repo_doctor.analysis.explaining.relevance import Relevance
from repo_doctor.analysis.explaining.signs import WEIGHTS, Candidate
from repo_doctor.core.events import Observer
from repo_doctor.core.request import Options, Request
from repo_doctor.repo.repository import open_repository
from repo_doctor.tools.workspace import Workspace

SHRINKING = 0.4


class Question(NamedTuple):
    project: str
    signs: Any
    """A row for each candidate."""
    is_right: Any


def questions(trees: Path, cases: Sequence[dict[str, Any]]) -> Iterator[Question]:
    def project_of(case: dict[str, Any]) -> str:
        return f"{case['package']}-{case['version']}"

    for project, asked in groupby(sorted(cases, key=project_of), project_of):
        with (
            closing(open_repository(trees / project)) as repository,
            closing(Workspace(Request("explain", ".", Options()), repository, Observer())) as workspace,
        ):
            for case in asked:
                found = Relevance(workspace.index, concepts_of(case["question"])).candidates()
                signs = [[each.signs.get(sign, 0) for sign in WEIGHTS] for each in found]
                if found and not found[0].sets_value:
                    yield Question(project, np.array(signs), np.array([is_right(each, case) for each in found]))


def is_right(candidate: Candidate, case: dict[str, Any]) -> bool:
    line = candidate.unit.definition.line if candidate.unit.definition else candidate.line
    places = (place for place in case["gold"] if place["path"] == candidate.unit.path)
    return any(place["start_line"] - 2 <= line <= place["end_line"] for place in places)


def fit(asked: Sequence[Question]) -> Any:
    """The weights under which a right candidate is likeliest to be drawn."""

    def loss(weights: Any) -> tuple[float, Any]:
        total, slope = SHRINKING * weights @ weights / 2, SHRINKING * weights
        for _, signs, right in asked:
            if right.any():
                odds = np.exp(signs @ weights)
                total += np.log(odds.sum() / odds[right].sum())
                slope += signs.T @ (odds / odds.sum() - odds * right / odds[right].sum())
        return total, slope

    return minimize(loss, np.zeros(len(WEIGHTS)), jac=True, method="L-BFGS-B").x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    arguments = parser.parse_args()
    cases = [json.loads(line) for path in arguments.sets for line in path.read_text(encoding="utf-8").splitlines()]
    asked = list(questions(arguments.trees, [case for case in cases if case["kind"] == "concept"]))
    ranked = []
    for project in {each.project for each in asked}:
        weights = fit([each for each in asked if each.project != project])
        ranked += [each.is_right[np.argsort(-each.signs @ weights)] for each in asked if each.project == project]
    for most in (1, 3, 5, None):
        share = np.mean([right[:most].any() for right in ranked])
        print(f"Right among the first {most or 'any number'}, each project left out: {share:.1%} of {len(ranked)}")
    for sign, weight in zip(WEIGHTS, fit(asked), strict=True):
        print(f'    "{sign}": {weight:.1f},')


if __name__ == "__main__":
    main()
