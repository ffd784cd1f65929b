"""Prints the JSON Schema of job files: `python scripts/job_schema.py > assets/job.schema.json`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from deskhand.jobs.file import grammar
from deskhand.jobs.file.grammar import STEP_LISTS, STEPS, VALUES, adapter

Schema = dict[str, Any]

# Deskhand reads every scalar as text, whereas an editor sees 007 as a number and No as a boolean.
SCALAR = {"type": ["string", "number", "boolean"]}
PLACEHOLDER = {"type": "string", "pattern": r"\$\{"}
DURATION = {"type": "string", "pattern": f"^(?:{grammar.AMOUNT})+$"}
SHORTHAND = ("Target", "WindowTitle", "Retries", "launch", "on_failure")


def job_schema() -> Schema:
    definitions: Schema = {}
    for key in VALUES:
        schema = adapter(key).json_schema(ref_template="#/definitions/{model}")
        definitions |= schema.pop("$defs", {})
        definitions[key] = schema
    for name, schema in definitions.items():
        shorthand = name in SHORTHAND or schema.get("title") in SHORTHAND
        forms = [_as_written(schema), *([SCALAR] if shorthand else [])]
        forms += [DURATION] if name in ("timeout", "settle", "key_delay") else []
        forms += [PLACEHOLDER] if name in ("if", "expect") else []
        definitions[name] = forms[0] if len(forms) == 1 else {"anyOf": forms}
    definitions["repeat"]["properties"]["until"] = {"$ref": "#/definitions/if"}
    definitions["set"]["additionalProperties"] = SCALAR
    definitions["retries"]["anyOf"][0]["properties"]["wait"] = {"$ref": "#/definitions/timeout"}
    definitions["version"] = {"enum": [1, "1"]}
    for name, kind in STEPS.items():
        definitions[name]["description"] = kind.summary
    steps = [_object((name, *kind.keys), (name, *kind.needs)) for name, kind in STEPS.items()]
    definitions["steps"] = {"type": "array", "items": {"anyOf": steps}}
    interruption = _object(grammar.INTERRUPTION_KEYS, grammar.INTERRUPTION_NEEDS)
    definitions["interruptions"] = {"type": "array", "items": interruption}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Deskhand job",
        **_object(grammar.JOB_KEYS, grammar.JOB_NEEDS),
        "definitions": definitions,
    }


def _object(keys: Iterable[str], needed: Iterable[str]) -> Schema:
    return {
        "type": "object",
        "properties": {
            key: {"$ref": f"#/definitions/{'steps' if key in STEP_LISTS else key}"} for key in keys
        },
        "required": list(needed),
        "additionalProperties": False,
    }


def _as_written(schema: Schema) -> Schema:
    """From what pydantic accepts to what a person may write."""
    schema = {key: value for key, value in schema.items() if key not in ("title", "default", "format")}
    if "properties" in schema:
        schema["properties"] = {name: _as_written(inner) for name, inner in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = _as_written(schema["items"])
    if "oneOf" in schema:
        schema["anyOf"] = schema.pop("oneOf")
    if "anyOf" in schema:
        options = [_as_written(inner) for inner in schema["anyOf"] if inner != {"type": "null"}]
        return options[0] if len(options) == 1 else {"anyOf": options}
    if "enum" in schema or schema.get("type") in ("integer", "number"):
        return {"anyOf": [schema, PLACEHOLDER]}
    return schema | SCALAR if schema.get("type") == "string" else schema


if __name__ == "__main__":
    print(json.dumps(job_schema(), indent=1))
