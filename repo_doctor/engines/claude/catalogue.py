"""The tools as the planner is told of them: signatures, at a fraction of the tokens that their schemas take."""

import inspect
import json
from functools import cache
from typing import Any

from repo_doctor.core.plan import DECIDING_TOOLS
from repo_doctor.tools.tool import tool_named, tool_names

_Schema = dict[str, Any]


def offered_tools() -> list[str]:
    return [name for name in tool_names() if name not in DECIDING_TOOLS]


@cache
def catalogue() -> str:
    return "\n".join(map(_entry, offered_tools()))


def _entry(name: str) -> str:
    tool = tool_named(name)
    schema = tool.model_json_schema()
    return f"- {name} {_type(schema, schema.get('$defs', {}))}\n  {' '.join((inspect.getdoc(tool) or '').split())}"


def _type(schema: _Schema, definitions: _Schema) -> str:
    if "$ref" in schema:
        return _type(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return "|".join(_type(option, definitions) for option in schema["anyOf"] if option.get("type") != "null")
    if "properties" in schema:
        required = schema.get("required", ())
        fields = (_field(name, field, name in required, definitions) for name, field in schema["properties"].items())
        return f"{{{', '.join(fields)}}}"
    if "items" in schema:
        return f"[{_type(schema['items'], definitions)}]" + (
            f" (max {most})" if (most := schema.get("maxItems")) else ""
        )
    return str(schema.get("type", "any")) + (f" (max {most:g})" if (most := schema.get("maximum")) else "")


def _field(name: str, schema: _Schema, required: bool, definitions: _Schema) -> str:
    default = f" = {json.dumps(schema['default'])}" if schema.get("default") else ""
    remark = f" ({schema['description'].rstrip('.')})" if "description" in schema else ""
    return f"{name}{'' if required else '?'}: {_type(schema, definitions)}{default}{remark}"
