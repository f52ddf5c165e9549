"""Protobuf by concatenation, so that what viewers share is encoded once and then only copied."""

from collections.abc import Iterable

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

_CACHED = 1 << 14
_VARINT, _I64, _LEN, _I32 = 0, 1, 2, 5
# Every other type is a varint.
_WIRE_TYPES = {
    **dict.fromkeys((Field.TYPE_DOUBLE, Field.TYPE_FIXED64, Field.TYPE_SFIXED64), _I64),
    **dict.fromkeys((Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_MESSAGE), _LEN),
    **dict.fromkeys((Field.TYPE_FLOAT, Field.TYPE_FIXED32, Field.TYPE_SFIXED32), _I32),
}


class _Varints(dict[int, bytes]):
    """A dictionary, because a lookup is several times cheaper than a call."""

    def __missing__(self, number: int) -> bytes:
        rest = number % (1 << 64)
        encoded = bytes([rest]) if rest < 0x80 else bytes([rest & 0x7F | 0x80]) + self[rest >> 7]
        if 0 <= number < _CACHED:
            self[number] = encoded
        return encoded


VARINT = _Varints()


def tag(message: type[Message], name: str) -> bytes:
    """The bytes that start the named field: its number and its wire type."""
    field = message.DESCRIPTOR.fields_by_name[name]
    wire_type = _LEN if field.is_packed else _WIRE_TYPES.get(field.type, _VARINT)
    return VARINT[field.number << 3 | wire_type]


def nest(field_tag: bytes, payload: bytes) -> bytes:
    """A length-delimited field."""
    return field_tag + VARINT[len(payload)] + payload


def nest_each(field_tag: bytes, payloads: Iterable[bytes]) -> bytes:
    return b"".join([field_tag + VARINT[len(payload)] + payload for payload in payloads])
