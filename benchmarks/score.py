"""Accuracy on one set of cases, in percent. docs/benchmarks.md defines the figures.

Each scorer yields, for every case, its name and the marks that it earned.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.asking import Asker, Json
from benchmarks.releases import git, make_repository, release
from benchmarks.seeded_breaks import twins

PROJECT = Path(__file__).parent.parent
DATA = PROJECT / "benchmarks/data"
OWN_CASES = {"traces": "traces/cases.jsonl", "explain": "explain.jsonl", "router": "router.jsonl"}
SEEDED_PROJECTS = (("flask", "3.1.0"), ("requests", "2.32.3"), ("click", "8.1.8"), ("django", "5.2"))
REFUSALS = ("not_found", "needs_input")
LOWER_IS_BETTER = ("false_blocks", "blocked", "remarks_per_100")

Marks = Iterator[tuple[str, Mapping[str, float]]]


@dataclass
class Bench:
    ask: Asker
    file: Path
    every: int
    clones: Path
    scratch: Path

    def cases(self) -> list[Json]:
        return [json.loads(line) for line in self.file.read_text("utf-8").split("\n") if line][:: self.every]

    def clone(self, source: Path, revision: str = "HEAD") -> Path:
        copy = self.scratch / source.name
        if not copy.exists():
            git(self.scratch, "clone", "-q", "--shared", str(source.resolve()), source.name)
            git(copy, "checkout", "-q", revision)
        return copy


def traces(bench: Bench) -> Marks:
    for case in bench.cases():
        repo = bench.scratch / case["repo"]
        if not repo.exists():
            make_repository(shutil.copytree(PROJECT / case["repo"], repo))
        report = bench.ask(repo, "locate", "--top", "3", stdin=(bench.file.parent / case["trace"]).read_bytes())
        marks = {}
        if crash := case["crash"]:
            named = [claim["evidence"][0] for claim in report["claims"] if claim["kind"] == "crash"]
            marks["crash@1"] = any(_spans(lines, crash["path"], crash["line"]) for lines in named[:1])
        if cause := case["cause"]:
            right = [_spans(cause, suspect["path"], suspect["line"]) for suspect in report["suspects"]]
            marks |= {"cause@1": any(right[:1]), "cause@3": any(right)}
        yield case["id"], marks or {"abstains": report["status"] in REFUSALS}


def reports(bench: Bench) -> Marks:
    for case in bench.cases():
        repo = release(case["package"], case["version"])
        suspects = bench.ask(repo, "locate", "--top", "100", stdin=case["report"].encode())["suspects"]
        rankings = {
            "file": (case["gold_files"], list({suspect["path"]: 0 for suspect in suspects})),
            "symbol": (case["gold_symbols"], [f"{suspect['path']}::{suspect['symbol']}" for suspect in suspects]),
        }
        marks = {
            f"{unit}@{top}": sum(place in ranked[:top] for place in wanted) >= min(top, len(wanted))
            for unit, (wanted, ranked) in rankings.items()
            for top in (1, 5, 10)
            if wanted
        }
        yield case["id"], marks


def explain(bench: Bench) -> Marks:
    for case in bench.cases():
        if "repo" in case:
            repo = bench.clone(bench.clones / case["repo"].replace("/", "+"), case["version"])
        else:
            repo = release(case["package"], case["version"])
        report = bench.ask(repo, "explain", case["question"])
        firsts = [_first_claim_citing(place, report) for place in case["gold"]]
        if firsts:
            found = fmean(first < 8 for first in firsts)
            yield case["id"], {"first_claim": min(firsts) < 1, "first_three": min(firsts) < 3, "coverage": found}
        else:
            yield case["id"], {"abstains": report["status"] in REFUSALS}


def _first_claim_citing(place: Json, report: Json) -> float:
    with_decorators = place | {"start_line": place["start_line"] - 2}
    for position, claim in enumerate(report["claims"]):
        if any(_spans(with_decorators, lines["path"], lines["start_line"]) for lines in claim["evidence"][:6]):
            return position
    return float("inf")


def router(bench: Bench) -> Marks:
    repo = make_repository(shutil.copytree(PROJECT / "fixtures_repos/shopfront", bench.scratch / "shop"))
    for case in bench.cases():
        chosen = bench.ask(repo, "ask", "--dry-run", stdin=case["text"].encode())["task"]
        yield repr(case["text"][:80]), {"routed": chosen == case["task"]}


def changes(bench: Bench) -> Marks:
    for package, version in SEEDED_PROJECTS:
        repo = bench.clone(release(package, version))
        for name, target, breaking, safe in list(twins(repo))[:: bench.every]:
            blocking = []
            for text in (breaking, safe):
                (repo / target.path).write_text(text, "utf-8")
                blocking.append(
                    [claim for claim in bench.ask(repo, "review")["claims"] if claim["severity"] == "error"]
                )
            git(repo, "checkout", "--", target.path)
            caught = any(lines["path"] != target.path for claim in blocking[0] for lines in claim["evidence"])
            yield f"{package}: {name}", {"caught": caught, "false_blocks": bool(blocking[1])}


def history(bench: Bench) -> Marks:
    for case in bench.cases():
        report = bench.ask(bench.clones / case["repo"].replace("/", "+"), "review", case["commit"])
        remarks = sum(claim["severity"] != "info" for claim in report["claims"])
        yield f"{case['repo']} {case['commit']}", {"blocked": report["status"] == "blocked", "remarks_per_100": remarks}


def _spans(lines: Json, path: str, line: int) -> bool:
    return bool(lines["path"] == path and lines["start_line"] <= line <= lines["end_line"])


SCORERS: dict[str, Callable[[Bench], Marks]] = {
    scorer.__name__: scorer for scorer in (traces, reports, explain, router, changes, history)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SCORERS)
    parser.add_argument("--cases", type=Path, help="a file of cases; reports and history need one")
    parser.add_argument("--clones", type=Path, default=Path(), help="a folder of clones, each named owner+name")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth case")
    parser.add_argument("--online", action="store_true", help="let a model answer, at your cost")
    parser.add_argument("--misses", action="store_true", help="name the cases that lost a mark")
    given = parser.parse_args()
    if not given.cases and given.set in ("reports", "history"):
        parser.error(f"{given.set} needs --cases")

    ask = Asker(given.online)
    earned = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        file = given.cases or DATA / OWN_CASES.get(given.set, "")
        for name, marks in SCORERS[given.set](Bench(ask, file, given.every, given.clones, Path(scratch))):
            for figure, mark in marks.items():
                earned[figure].append(mark)
            lost = [figure for figure, mark in marks.items() if mark != (figure not in LOWER_IS_BETTER)]
            if given.misses and lost:
                print("miss:", name, *lost)
    figures = {figure: round(100 * fmean(marks), 1) for figure, marks in earned.items()}
    print(*(f"{name}={value}" for name, value in {**figures, **ask.counts}.items()))
    return int(bool(ask.counts["failed_runs"] or ask.counts["false_citations"]))


if __name__ == "__main__":
    sys.exit(main())
