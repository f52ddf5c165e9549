"""The two ways that verification can fail, and error messages that say where values differ."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from liarsdice import v1 as pb


class Unverifiable(Exception):
    """The record cannot be read, or the game cannot be checked yet. Nothing was verified."""


class Mismatch(Exception):
    """The record is inconsistent. The message describes the first inconsistency."""


def event_name(event: pb.Event) -> str:
    return f"event {event.revision} ({event.WhichOneof('kind') or 'unknown kind'})"


def require_equal(found: Message, expected: Message, *, where: str, source: str) -> None:
    """Raises a Mismatch that names the first differing field. `source` is a plural noun phrase."""
    if found == expected:
        return
    # The loop can be empty: a newer server may send fields that this version does not know.
    for path, got, wanted in _differences(_as_json(found), _as_json(expected), ""):
        raise Mismatch(f"{where}{path} is {_format(got)}, but {source} give {_format(wanted)}")


def _as_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def _differences(
    found: object, expected: object, path: str
) -> Iterator[tuple[str, object, object]]:
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in expected | found:
            yield from _differences(found.get(key), expected.get(key), f"{path}.{key}")
    elif (
        isinstance(found, list) and isinstance(expected, list) and _holds_objects(found + expected)
    ):
        for index, pair in enumerate(zip_longest(found, expected)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif found != expected:
        yield path, found, expected


def _holds_objects(items: list[object]) -> bool:
    """A list of scalars, such as a cup, is easier to read when it is reported whole."""
    return any(isinstance(item, dict) for item in items)


def _format(value: object) -> str:
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)
