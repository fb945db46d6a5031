import sys


def command() -> None:
    """Print the JSON Schema of --format json.

    \b
    Example:
      repo-doctor schema > report.schema.json
    """
    from pydantic import ConfigDict, TypeAdapter

    from repo_doctor.core.report import Report
    from repo_doctor.formats.parts.inert import inert_json

    # A list lends its config to the plain dataclasses inside it.
    config = ConfigDict(use_attribute_docstrings=True, json_schema_serialization_defaults_required=True)
    definitions = TypeAdapter(list[Report], config=config).json_schema(mode="serialization")["$defs"]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    sys.stdout.write(inert_json(dialect | definitions.pop("Report") | {"$defs": definitions}))
