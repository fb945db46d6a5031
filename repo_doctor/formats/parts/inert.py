"""Makes characters that would act on a terminal, or reorder what a reader sees, visible instead."""

import json
import re
from typing import Any

_ACTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A CI runner obeys `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it.
_WORKFLOW_COMMAND = re.compile(r"^([ \t]*:)(?=:)|(##(?:vso)?)(?=\[)", re.MULTILINE)


def _escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def inert(text: str) -> str:
    return _WORKFLOW_COMMAND.sub(lambda found: f"{found[0]}\\", _ACTIVE.sub(_escape, text))


def inert_json(value: Any) -> str:
    """JSON that is safe to print, and still reads back as the same value."""
    text = _ACTIVE.sub(_escape, json.dumps(value, indent=2, ensure_ascii=False))
    return text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[") + "\n"
