"""The codec for binary protobuf."""

from google.protobuf.message import DecodeError, Message

from liarsdice_server.service.call import Codec
from liarsdice_server.tables.encoding.updates import multiplex_update, watch_response
from liarsdice_server.transport.status import malformed


def _decode(message_type: type[Message], encoded: bytes) -> Message:
    try:
        return message_type.FromString(encoded)
    except DecodeError:
        name = message_type.DESCRIPTOR.full_name
        raise malformed(f"is not a {name}") from None


async def _unchanged(_: type[Message], encoded: bytes) -> bytes:
    return encoded


PROTOBUF = Codec(_decode, _unchanged, watch_response, multiplex_update, b"".join)
