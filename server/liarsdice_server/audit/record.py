"""Reads and writes a saved game: `{view, events}` in protobuf JSON, alone or in a webhook body."""

import json
import warnings
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from liarsdice import v1 as pb
from liarsdice_server.audit.errors import Unverifiable

MAX_RECORD_BYTES = 64 << 20
MAX_VALUES = 2_000_000
_FORMAT_HINT = 'a record is a JSON object {"view": {...}, "events": [...]}'

_Message = TypeVar("_Message", bound=Message)


@dataclass(frozen=True)
class Record:
    view: pb.GameView
    events: list[pb.Event]


def read_record(file: BinaryIO) -> Record:
    content = file.read(MAX_RECORD_BYTES + 1)
    if len(content) > MAX_RECORD_BYTES:
        raise Unverifiable(f"the record is over the limit of {MAX_RECORD_BYTES >> 20} MiB")
    # Small values are costly to parse for their size, so count them: each follows one of these.
    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise Unverifiable(f"the record is over the limit of {MAX_VALUES:,} values")
    document = _decode(content)
    if isinstance(document, dict) and "view" not in document:
        document = document.get("data", document)
    if not isinstance(document, dict):
        raise Unverifiable(f"this is not a record; {_FORMAT_HINT}")
    for key, kind in (("view", dict), ("events", list)):
        if not isinstance(document.get(key), kind):
            raise Unverifiable(f'"{key}" is missing or of the wrong type; {_FORMAT_HINT}')
    return Record(
        _parse(document["view"], pb.GameView(), "view"),
        [_parse(event, pb.Event(), f"events[{n}]") for n, event in enumerate(document["events"])],
    )


def record_as_json(record: Record) -> str:
    events = [json_format.MessageToDict(event) for event in record.events]
    return json.dumps({"view": json_format.MessageToDict(record.view), "events": events}) + "\n"


def _decode(content: bytes) -> object:
    if not content.strip():
        raise Unverifiable(f"the record is empty; {_FORMAT_HINT}")
    try:
        # Given bytes, json detects UTF-8, -16 and -32, with or without a byte-order mark.
        return json.loads(content, object_pairs_hook=_reject_duplicate_keys)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Unverifiable(f"the record is not JSON at {where}: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise Unverifiable(f"byte {error.start} is not text; save the record as UTF-8") from None
    except RecursionError:
        raise Unverifiable("the record is nested too deeply") from None
    except ValueError:
        raise Unverifiable("the record contains a number with too many digits") from None


def _reject_duplicate_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    # JSON parsers disagree on which duplicate wins, so neither value could be called verified.
    members: dict[str, object] = {}
    for key, value in pairs:
        if key in members:
            raise Unverifiable(f"the record has {key!r} twice in one object")
        members[key] = value
    return members


def _parse(value: Any, message: _Message, name: str) -> _Message:
    if not isinstance(value, dict):
        raise Unverifiable(f"{name} is not a JSON object")
    try:
        # protobuf only warns about some wrong types, and raises built-in errors for others.
        with warnings.catch_warnings(action="error", category=FutureWarning):
            # A newer server may add fields and kinds of event.
            return json_format.ParseDict(value, message, ignore_unknown_fields=True)
    except (json_format.ParseError, FutureWarning, OverflowError) as error:
        raise Unverifiable(f"{name} cannot be read: {error}") from None
    except SystemError:  # raised by protobuf for a name that contains a lone surrogate
        raise Unverifiable(f"{name} contains a name that is not valid Unicode") from None
