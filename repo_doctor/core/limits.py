"""Every bound on a run."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 2 * MEGABYTE
MAX_INPUT_BYTES = 16 * MEGABYTE
MAX_QUOTED_LINE_CHARS = 400
MAX_SUSPECTS = 500
SUBPROCESS_SECONDS = 120.0


@dataclass(frozen=True)
class Limits:
    """How far one investigation may go."""

    steps_per_plan: int = 5
    retries: int = 3
    rounds: int = 8
    seconds: float = 600.0
