"""A table as it is stored: one byte for the format, then MessagePack by field name."""

import msgspec

from liarsdice_server.tables.state import Table

FORMAT = 1
_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Table)


class Unreadable(Exception):
    pass


def encode(table: Table) -> bytes:
    return FORMAT.to_bytes() + _encoder.encode(table)


def decode(record: bytes) -> Table:
    if record and record[0] > FORMAT:
        raise Unreadable(
            f"this game is stored in format {record[0]}, and this server reads up to {FORMAT}; "
            "try again, or upgrade the server"
        )
    try:
        return _decoder.decode(memoryview(record)[1:])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        # The decoder's own words might quote a secret.
        raise Unreadable("this game's record in the store is damaged") from None
