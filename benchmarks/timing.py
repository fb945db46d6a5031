"""Times whole processes, interleaved, so that a change in the machine's load falls on all of them alike."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the largest single process."""


@dataclass(frozen=True)
class Work:
    command: Sequence[str | Path]
    folder: Path
    cache: Path
    before: Callable[[], object] = lambda: None
    """Untimed, ahead of each run."""
    statuses: Sequence[int] = (0,)

    def run(self) -> Cost:
        self.before()
        environment = os.environ | {"REPO_DOCTOR_CACHE_DIR": str(self.cache), "PYTHONDONTWRITEBYTECODE": ""}
        environment.pop("ANTHROPIC_API_KEY", None)
        started = time.perf_counter()
        nowhere = subprocess.DEVNULL
        child = subprocess.Popen(self.command, cwd=self.folder, env=environment, stdout=nowhere, stderr=nowhere)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in self.statuses:
            raise SystemExit(f"{self.command} ended with {child.returncode}, so it did not do the work.")
        return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(works: Mapping[str, Work], rounds: int, warm_up: bool = True) -> dict[str, Cost]:
    """The median cost of each."""
    runs = [{name: work.run() for name, work in works.items()} for _ in range(rounds + warm_up)][warm_up:]
    return {name: Cost(*map(median, zip(*(run[name] for run in runs), strict=True))) for name in works}


def print_costs(costs: Mapping[str, Cost]) -> None:
    print("| Work | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.peak_megabytes:.0f} |")


def print_ratios(costs: Mapping[str, Cost], goals: Sequence[tuple[str, str, float | None]]) -> None:
    print("\n| Work | Beside | Seconds | Ratio | Goal | |\n|---|---|---|---|---|---|")
    for ours, peer, most in goals:
        if ours in costs and peer in costs:
            ratio = costs[ours].seconds / costs[peer].seconds
            goal = f"{most:.2f} | {'met' if ratio <= most else 'missed'}" if most else " | "
            print(f"| {ours} | {peer} | {costs[ours].seconds:.2f} / {costs[peer].seconds:.2f} | {ratio:.2f} | {goal} |")
