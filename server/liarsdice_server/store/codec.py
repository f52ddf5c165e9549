"""A table as it is stored: one byte for the format, then MessagePack by field name."""

import msgspec
from google.protobuf.message import DecodeError

from liarsdice import v1 as pb
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.store.interface import DamagedGame, UnreadableGame
from liarsdice_server.tables.encoding.messages import reveal_from
from liarsdice_server.tables.state import Table

FORMAT = 2
_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Table)


class _Format1View(msgspec.Struct):
    """The encoded GameView fragments of format 1 that hold data stored nowhere else."""

    heading: bytes
    last_reveal: bytes


def encode(table: Table) -> bytes:
    return FORMAT.to_bytes() + _encoder.encode(table)


def decode(record: bytes) -> Table:
    version, body = int.from_bytes(record[:1]), memoryview(record)[1:]
    if version > FORMAT:
        raise UnreadableGame(
            Cause.RECORD_TOO_NEW,
            f"this game is stored in format {version}, and this server reads up to {FORMAT}; "
            "try again, or upgrade the server",
            format=version,
            max=FORMAT,
        )
    try:
        return _from_format_1(body) if version == 1 else _decoder.decode(body)
    except (msgspec.DecodeError, DecodeError, Refusal, ValueError, RecursionError):
        # The decoder's own message might quote a secret.
        raise DamagedGame from None


def _from_format_1(body: memoryview) -> Table:
    stored = msgspec.msgpack.decode(body, type=_Format1View)
    view = pb.GameView.FromString(stored.heading + stored.last_reveal)
    fields = msgspec.msgpack.decode(body) | {
        "labels": dict(view.labels),
        "previous_game_id": view.previous_game_id,
        "last_reveal": reveal_from(view.last_reveal) if view.HasField("last_reveal") else None,
    }
    return _decoder.decode(_encoder.encode(fields))
