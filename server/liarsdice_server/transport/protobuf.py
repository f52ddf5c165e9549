"""Requests are decoded here and not by gRPC, which would answer mangled bytes with UNKNOWN."""

from typing import TypeVar

from google.protobuf.message import DecodeError, Message

from liarsdice_server.tables import fields

_M = TypeVar("_M", bound=Message)


def decode(message: type[_M], raw: bytes) -> _M:
    try:
        return message.FromString(raw)
    except DecodeError:
        raise fields.invalid("the request", f"is not a {message.DESCRIPTOR.full_name}") from None
