"""Protobuf by concatenation, so that what viewers share is encoded once and only copied after."""

from google.protobuf.message import Message

_KEPT = 1 << 14


class _Varints(dict[int, bytes]):
    """A dictionary, because looking up is several times cheaper than calling."""

    def __missing__(self, number: int) -> bytes:
        rest = number % (1 << 64)
        encoded = bytes([rest]) if rest < 0x80 else bytes([rest & 0x7F | 0x80]) + self[rest >> 7]
        if 0 <= number < _KEPT:
            self[number] = encoded
        return encoded


VARINT = _Varints()


def tag(message: type[Message], name: str) -> bytes:
    """What goes before the named field: a varint if it is a single number, else a length."""
    field = message.DESCRIPTOR.fields_by_name[name]
    has_length = field.is_repeated or field.type in (field.TYPE_MESSAGE, field.TYPE_STRING)
    return VARINT[field.number << 3 | (2 if has_length else 0)]


def nest(field_tag: bytes, payload: bytes) -> bytes:
    return field_tag + VARINT[len(payload)] + payload


def nest_each(field_tag: bytes, payloads: tuple[bytes, ...] | list[bytes]) -> bytes:
    return b"".join([field_tag + VARINT[len(payload)] + payload for payload in payloads])
