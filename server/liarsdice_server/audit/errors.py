"""The two ways in which a check ends badly, and the words for where two messages differ."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from liarsdice import v1 as pb


class Unverifiable(Exception):
    """The record cannot be read, or the game cannot be checked yet. It proves nothing."""


class Mismatch(Exception):
    """The first thing in a record that does not agree with the rest."""


def name_of(event: pb.Event) -> str:
    return f"event {event.revision} ({event.WhichOneof('kind') or 'of no known kind'})"


def must_match(found: Message, expected: Message, *, where: str, source: str) -> None:
    """Raise a Mismatch that names the first field in which `found` is not what `source` give."""
    if found == expected:
        return
    # There may be none to name: a later server can send fields that this program does not know.
    for path, one, other in _differences(_as_json(found), _as_json(expected), ""):
        raise Mismatch(f"{where}{path} is {_words(one)}, but {source} give {_words(other)}")


def _as_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def _differences(one: object, other: object, path: str) -> Iterator[tuple[str, object, object]]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in other | one:
            yield from _differences(one.get(key), other.get(key), f"{path}.{key}")
    elif isinstance(one, list) and isinstance(other, list) and _holds_objects(one + other):
        for index, pair in enumerate(zip_longest(one, other)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif one != other:
        yield path, one, other


def _holds_objects(items: list[object]) -> bool:
    """A list of plain values, such as a cup, reads better whole."""
    return any(isinstance(item, dict) for item in items)


def _words(value: object) -> str:
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)
