"""What each role replies. Structured output limits optional fields and unions, so the schemas have neither."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from repo_doctor.engines.claude.catalogue import offered_tools

# The API may change the case of an enum's value.
_Folded = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_JsonText = BeforeValidator(lambda value: json.dumps(value) if isinstance(value, dict) else value)


def _require_all(schema: dict[str, Any]) -> None:
    """Defaults are for servers that ignore the schema, whose models leave out what is empty."""
    schema["required"] = list(schema["properties"])
    for field in schema["properties"].values():
        field.pop("default", None)
        field.pop("title", None)
    schema.pop("title", None)


class _Reply(BaseModel):
    model_config = ConfigDict(defer_build=True, json_schema_extra=_require_all, coerce_numbers_to_str=True)


class Routing(_Reply):
    task: Annotated[Literal["locate", "explain", "review"], _Folded]


class ProposedStep(_Reply):
    id: str
    tool: Annotated[str, _Folded, Field(json_schema_extra=lambda schema: schema.update(enum=[*offered_tools()]))]
    arguments: Annotated[str, _JsonText]
    purpose: str = ""
    depends_on: list[str] = []


class NextSteps(_Reply):
    steps: list[ProposedStep]
    last: bool = False


class Criticised(_Reply):
    step: str = ""
    kind: Annotated[Literal["unsafe", "irrelevant", "redundant", "too_broad", "incomplete"], _Folded]
    reason: str


class Criticism(_Reply):
    objections: list[Criticised]


class Cite(_Reply):
    path: str
    start_line: int
    end_line: int
    old: bool = False


class Edit(_Reply):
    path: str
    start_line: int
    end_line: int
    replacement: str


class Said(_Reply):
    kind: Annotated[Literal["cause", "answer", "logic", "detail"], _Folded]
    text: str
    cites: list[Cite]
    replaces: list[str] = []
    fix: list[Edit] = []


class Ranked(_Reply):
    id: str = ""
    text: str = ""
    cites: list[Cite] = []


class Answer(_Reply):
    claims: list[Said]
    keep: list[str] = []
    suspects: list[Ranked] = []
    missing: Annotated[Literal["nothing", "trace", "input", "expectation", "subject"], _Folded] = "nothing"


class Support(_Reply):
    verdict: Annotated[Literal["supported", "contradicted", "unrelated", "overreach"], _Folded]
