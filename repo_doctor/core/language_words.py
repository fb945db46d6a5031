"""Words that belong to a language and to no repository, so that a true sentence can use them without citing them."""

import builtins
import re

from repo_doctor.core.words import word_set

_VALUES = word_set("None True False null nil NULL nullptr undefined true false NaN")
_ERRORS = word_set("""
    RangeError NullPointerException IndexOutOfBoundsException ArrayIndexOutOfBoundsException ClassCastException
    ArithmeticException NumberFormatException ConcurrentModificationException NoSuchElementException
    StackOverflowError NullReferenceException IndexOutOfRangeException KeyNotFoundException InvalidCastException
    DivideByZeroException NoMethodError ArgumentError DivisionByZeroError
""")


def is_builtin_error(name: str) -> bool:
    """One that a runtime raises by itself, so that no line need name it."""
    return name in _ERRORS or (name.endswith(("Error", "Iteration")) and hasattr(builtins, name))


def is_of_the_language(code: str) -> bool:
    """A plain value, such as `None`, `-1` or `[]`, or a built-in error."""
    return code in _VALUES or is_builtin_error(code) or bool(re.fullmatch(r"-?\d+(?:\.\d+)?|\[\]|\{\}|\"\"|''", code))
