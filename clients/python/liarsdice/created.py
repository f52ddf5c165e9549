"""The result of creating a game."""

from collections.abc import Callable
from typing import Generic, TypeVar

from liarsdice import v1 as pb

_Handle = TypeVar("_Handle")


class CreatedGame(Generic[_Handle]):
    """A new game and its tokens. Give each token only to its own player."""

    def __init__(self, reply: pb.CreateGameResponse, handle: Callable[[str], _Handle]) -> None:
        self.game_id = reply.view.game_id
        self.view = reply.view
        """The public view."""
        self.seat_tokens = {entry.seat: entry.token for entry in reply.seat_tokens}
        self.spectator_token = reply.spectator_token
        self.invite_code = reply.invite_code
        self._reply = reply
        self._handle = handle

    def seat(self, seat: int) -> _Handle:
        """Returns a handle that plays a human player's seat. Seats count from 1."""
        if seat not in self.seat_tokens:
            raise ValueError(f"no human player was created in seat {seat}")
        return self._handle(self.seat_tokens[seat])

    def spectator(self) -> _Handle:
        """Returns a handle that sees only the public view."""
        return self._handle(self.spectator_token)
