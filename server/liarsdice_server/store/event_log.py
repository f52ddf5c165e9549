"""Reads a game's events. A store takes them for plain bytes, so they are checked here."""

from google.protobuf.message import DecodeError

from liarsdice import v1 as pb
from liarsdice_server.store.interface import DamagedGame, Store


async def read_events(store: Store, game_id: str, after: int, count: int) -> list[bytes]:
    """As `Store.events`, but junk sets the game aside and raises DamagedGame."""
    events = await store.events(game_id, after, count)
    for revision, event in enumerate(events, after + 1):
        if not _is_event(event, revision):
            await store.set_aside(game_id, f"event {revision} is junk")
            raise DamagedGame
    return events


def _is_event(encoded: bytes, revision: int) -> bool:
    try:
        return pb.Event.FromString(encoded).revision == revision
    except DecodeError:
        return False
