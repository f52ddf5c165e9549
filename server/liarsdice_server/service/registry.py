"""Every RPC and Multiplex command, with its handler. Transports serve what is listed here."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from google.protobuf.message_factory import GetMessageClass

from liarsdice import v1 as pb
from liarsdice.v1 import service_pb2
from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.service import multiplex
from liarsdice_server.service.handlers import Handlers
from liarsdice_server.service.multiplex import Multiplexer
from liarsdice_server.service.pipeline import Method
from liarsdice_server.service.session import NO_KIND
from liarsdice_server.tables.commands import lobby, moves

_DESCRIPTOR = service_pb2.DESCRIPTOR.services_by_name["GameService"]
SERVICE: str = _DESCRIPTOR.full_name
_MOVES = ("SubmitBid", "CallLiar", "CallSpotOn", "ReclaimSeat")

_Handle = Callable[..., Awaitable[Any]]


def registry(handlers: Handlers, multiplexer: Multiplexer, metrics: Metrics) -> list[Method]:
    def rpc(
        name: str, handle: _Handle, *, rate_limited: bool = False, waits: bool = False
    ) -> Method:
        declared = _DESCRIPTOR.methods_by_name[name]
        return Method(
            name,
            GetMessageClass(declared.input_type),
            GetMessageClass(declared.output_type),
            handle,
            metrics.add_method(name),
            rate_limited,
            declared.client_streaming,
            declared.server_streaming,
            timed=not (waits or declared.server_streaming),
            is_move=name in _MOVES,
        )

    def command(kind: str, handle: _Handle) -> Method:
        name = f"Multiplex.{kind}"
        return Method(name, pb.Command, pb.Update, handle, metrics.add_method(name))

    by_kind: dict[str, _Handle] = {
        "submit_bid": partial(handlers.move_command, moves.submit_bid),
        "call_liar": partial(handlers.move_command, moves.call_liar),
        "call_spot_on": partial(handlers.move_command, moves.call_spot_on),
        "watch": multiplex.watch_command,
        "unwatch": multiplex.unwatch_command,
        NO_KIND: multiplex.empty_command,
    }
    commands = {kind: command(kind, handle) for kind, handle in by_kind.items()}
    return [
        rpc("CreateGame", handlers.create_game, rate_limited=True),
        rpc("JoinGame", handlers.join_game, rate_limited=True),
        rpc("QuickMatch", handlers.quick_match, rate_limited=True),
        rpc("Rematch", handlers.rematch, rate_limited=True),
        rpc("SubmitBid", partial(handlers.move, moves.submit_bid)),
        rpc("CallLiar", partial(handlers.move, moves.call_liar)),
        rpc("CallSpotOn", partial(handlers.move, moves.call_spot_on)),
        rpc("LeaveGame", partial(handlers.act, moves.leave_game)),
        rpc("ReclaimSeat", partial(handlers.act, moves.reclaim_seat)),
        rpc("StartGame", partial(handlers.act, lobby.start_game)),
        rpc("RemovePlayer", partial(handlers.act, lobby.remove_player)),
        rpc("AbortGame", handlers.abort_game),
        rpc("RotateSeatToken", handlers.rotate_seat_token),
        rpc("GetGame", handlers.get_game),
        rpc("GetOdds", handlers.get_odds),
        rpc("ListEvents", handlers.list_events),
        rpc("ListGames", handlers.list_games),
        rpc("WatchGame", handlers.watch_game),
        rpc("PollGame", handlers.poll_game, waits=True),
        rpc("Multiplex", partial(multiplexer.serve, commands)),
    ]
