"""What a parser objects to."""

from typing import NamedTuple


class Problem(NamedTuple):
    line: int
    message: str
    sure: bool = True
