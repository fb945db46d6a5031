"""Applies one function to every string in a value, so that no field can be forgotten."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


def rewrite_strings(value: Value, rewrite: Callable[[str], str]) -> Value:
    rewrite = cache(rewrite)

    def visit(item: Any) -> Any:
        if isinstance(item, str):
            return rewrite(item)
        if isinstance(item, tuple | list):
            return type(item)(map(visit, item))
        if isinstance(item, Mapping):
            return {visit(key): visit(inner) for key, inner in item.items()}
        if is_dataclass(item) and not isinstance(item, type):
            return type(item)(**{name: visit(getattr(item, name)) for name in item.__dataclass_fields__})
        return item

    return cast(Value, visit(value))
