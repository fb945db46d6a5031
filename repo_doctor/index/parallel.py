"""Spreads work on many files over the machine's cores."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from repo_doctor.core.errors import TransientError

Job = TypeVar("Job")
Done = TypeVar("Done")

BATCH_FILES = 64
_WORTH_WORKERS = 3
_MOST_WORKERS = 8


def batches(items: Sequence[Job]) -> list[Sequence[Job]]:
    return [items[start : start + BATCH_FILES] for start in range(0, len(items), BATCH_FILES)]


def in_parallel(work: Callable[[Job], Done], jobs: Iterable[Job], count: int) -> Iterator[tuple[Job, Done]]:
    """Each of `count` jobs with its result, in order. Only a few jobs are held at a time, which bounds memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, _MOST_WORKERS)
    # Forking is much faster, but safe only with no other thread. Spawning runs the main script again,
    # which only our own command line is known to bear.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    if workers == 1 or count < _WORTH_WORKERS or (method == "spawn" and "repo_doctor.cli" not in sys.modules):
        yield from ((job, work(job)) for job in jobs)
        return

    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), initializer=_become_worker)
    waiting: deque[tuple[Job, Future[Done]]] = deque()
    try:
        for job in jobs:
            waiting.append((job, pool.submit(work, job)))
            if len(waiting) > 3 * workers:
                oldest, future = waiting.popleft()
                yield oldest, future.result()
        yield from ((job, future.result()) for job, future in waiting)
    except BrokenExecutor as error:
        raise TransientError("An indexing process was killed.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    import multiprocessing

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
