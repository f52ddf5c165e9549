"""Reading records in the formats that people save them in, and rejecting other files."""

import io
import json
import random

import pytest
from google.protobuf.json_format import MessageToDict

from liarsdice_server.audit import Mismatch, Unverifiable, read_record, record_as_json, verify
from liarsdice_server.audit.record import MAX_RECORD_BYTES, MAX_VALUES
from tests.support.session import eventful_game


@pytest.fixture(scope="module")
def record():
    return eventful_game().record()


def read(content):
    return read_record(io.BytesIO(content if isinstance(content, bytes) else content.encode()))


def document(record, **style):
    events = [MessageToDict(event, **style) for event in record.events]
    return {"view": MessageToDict(record.view, **style), "events": events}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_with_windows_line_endings_is_read(record, encoding):
    text = json.dumps(document(record), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert read(f"\r\n{text}\r\n".encode(encoding)) == record


@pytest.mark.parametrize(
    "style",
    [
        "preserving_proto_field_name",
        "use_integers_for_enums",
        "always_print_fields_with_no_presence",
    ],
)
def test_each_style_of_protobuf_json_is_read(record, style):
    assert read(json.dumps(document(record, **{style: True}))) == record


def test_a_webhook_body_is_read(record):
    posted = {"type": "game.ended", "timestamp": "2027-01-15T08:00:00Z", "data": document(record)}
    assert read(json.dumps(posted)) == record


def test_unknown_fields_and_events_from_a_newer_server_are_ignored(record):
    later = document(record)
    later["view"]["weather"] = "fine"
    later["view"]["revision"] += 1
    later["events"].insert(-1, {"revision": len(record.events), "chat": {"text": "hi"}})
    later["events"][-1]["revision"] += 1
    verify(read(json.dumps(later)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"view": {},\n "events": [}', "not JSON at line 2, column 13"),
        (b'{"view": "Zo\xeb"}', "byte 12 is not text"),
        (b"[]", "not a record"),
        (b'{"data": 3}', "not a record"),
        (b'{"view": {}}', '"events" is missing'),
        (b'{"events": []}', '"view" is missing'),
        (b'{"view": {}, "events": [null]}', r"events\[0\] is not a JSON object"),
        (b'{"view": {"revision": "many"}, "events": []}', "view cannot be read.*revision"),
        (b'{"view": {}, "view": {}, "events": []}', "'view' twice"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 100_000, "too many digits"),
        (b"[" + b"1," * MAX_VALUES + b"1]", "limit of 2,000,000 values"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_a_record_is_unverifiable(content, cause):
    with pytest.raises(Unverifiable, match=cause):
        read(content)


def test_an_endless_file_is_read_only_up_to_the_limit():
    class Endless:
        def read(self, size):
            assert size <= MAX_RECORD_BYTES + 1
            return bytes(size)

    with pytest.raises(Unverifiable, match="limit of 64 MiB"):
        read_record(Endless())


ODD_VALUES = [
    *(None, True, 0, -1, 7, 21, 2**31 - 1, 2**31, 10**400, 1.5, float("nan"), float("inf")),
    *("", "x", "\ud800", "9999-12-31T23:59:60Z", "0000-01-01T00:00:00Z", "1e30s", "-0.5s"),
    *([], [None], [[]], [{}], [300] * 12, {}, {"": {}}, {"\ud800": 1}, {"[a.b]": 1}),
]


def corrupt(node, rng):
    """Replaces or deletes one value, at a random depth."""
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.85:
        corrupt(node[key], rng)
    elif rng.random() < 0.15:
        del node[key]
    else:
        node[key] = rng.choice(ODD_VALUES)


def test_a_corrupted_record_gets_a_verdict_and_never_crashes(record):
    text = record_as_json(record)
    rng = random.Random(0)
    verdicts = set()
    for _ in range(300):
        corrupted = json.loads(text)
        corrupt(corrupted, rng)
        try:
            accepted = read(json.dumps(corrupted))
            verify(accepted)
        except (Mismatch, Unverifiable) as error:
            verdicts.add(type(error))
        else:
            assert accepted.view == record.view
    assert verdicts == {Mismatch, Unverifiable}
