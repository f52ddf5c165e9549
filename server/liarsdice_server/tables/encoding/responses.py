"""Unary responses, spliced together from views and events that are already encoded."""

from collections.abc import Iterable

from google.protobuf.message import Message

from liarsdice import v1 as pb
from liarsdice_server.tables.encoding import fragments
from liarsdice_server.tables.encoding.wire import nest, nest_each, tag

# `view` has the same field number in every response, and `events` in every move's response.
_VIEW = tag(pb.GetGameResponse, "view")
_MOVE_EVENTS = tag(pb.SubmitBidResponse, "events")
_SERVER_TIME = tag(pb.GetGameResponse, "server_time")
_LISTED_EVENTS = tag(pb.ListEventsResponse, "events")
_GAMES = tag(pb.ListGamesResponse, "games")
_LOBBIES = tag(pb.ListLobbiesResponse, "lobbies")
_CONNECTED_SEATS = tag(pb.GetGameResponse, "connected_seats")


def with_view(view: bytes, other_fields: Message | None = None) -> bytes:
    return nest(_VIEW, view) + (other_fields.SerializeToString() if other_fields else b"")


def move(view: bytes, events: Iterable[bytes]) -> bytes:
    return nest(_VIEW, view) + nest_each(_MOVE_EVENTS, events)


def get_game(view: bytes, server_time: int, connected_seats: bytes) -> bytes:
    connected = nest(_CONNECTED_SEATS, connected_seats) if connected_seats else b""
    return nest(_VIEW, view) + nest(_SERVER_TIME, fragments.timestamp(server_time)) + connected


def list_events(events: Iterable[bytes], next_page_token: str) -> bytes:
    rest = pb.ListEventsResponse(next_page_token=next_page_token)
    return nest_each(_LISTED_EVENTS, events) + rest.SerializeToString()


def list_games(views: Iterable[bytes], next_page_token: str) -> bytes:
    rest = pb.ListGamesResponse(next_page_token=next_page_token)
    return nest_each(_GAMES, views) + rest.SerializeToString()


def list_lobbies(lobbies: Iterable[bytes], next_page_token: str) -> bytes:
    rest = pb.ListLobbiesResponse(next_page_token=next_page_token)
    return nest_each(_LOBBIES, lobbies) + rest.SerializeToString()
