"""Reads the commands of one Multiplex message."""

from collections.abc import Iterable

from liarsdice import v1 as pb
from liarsdice_server.refusal import Cause
from liarsdice_server.service.call import Codec
from liarsdice_server.tables import fields

MAX_COMMANDS = 1000
_CONCURRENT_GAMES = 32


def commands_in(codec: Codec, message: bytes) -> list[pb.Command]:
    commands = codec.decode(pb.MultiplexRequest, message).commands
    if (count := len(commands)) > MAX_COMMANDS:
        problem = f"may be at most {MAX_COMMANDS} in a message"
        raise fields.invalid(
            Cause.TOO_MANY_ITEMS, "commands", problem, limit=MAX_COMMANDS, count=count
        )
    listed: list[pb.Command] = commands[:]  # a list iterates faster
    return listed


def independent_groups(commands: list[pb.Command]) -> Iterable[list[pb.Command]]:
    """Each game's commands stay together, and in order."""
    groups: dict[int, list[pb.Command]] = {}
    for command in commands:
        kind = command.WhichOneof("kind")
        if kind == "unwatch":
            return [commands]  # it names no game, so it may depend on any earlier command
        game_id = getattr(command, kind).game_id if kind else ""
        groups.setdefault(hash(game_id) % _CONCURRENT_GAMES, []).append(command)
    return groups.values()
