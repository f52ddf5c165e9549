"""A change in the making. It is thrown away on a refusal, so a refused call changes nothing."""

from typing import Any

from msgspec.structs import replace

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.rules import Dice
from liarsdice_server.tables.deadlines import due_at
from liarsdice_server.tables.encoding import fragments, views
from liarsdice_server.tables.encoding.wire import VARINT, nest, tag
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Table

_REVISION, _TIME, _ACTOR = (tag(pb.Event, name) for name in ("revision", "time", "actor"))
_PEOPLE = (pb.ACTOR_PLAYER, pb.ACTOR_PLATFORM)


class Commit(Frozen, frozen=True):
    table: Table
    events: tuple[bytes, ...] = ()  # each an encoded Event


class Change:
    __slots__ = ("_stage_changed", "actor", "events", "now", "policy", "standings_changed", "table")

    def __init__(self, table: Table, actor: int, now: int, policy: Policy) -> None:
        self.table = table
        self.actor = actor
        self.now = now
        self.policy = policy
        self.events: tuple[bytes, ...] = ()
        self._stage_changed = self.standings_changed = False

    @property
    def dice(self) -> Dice:
        return self.policy.dice(self.table.dice_seed)

    @property
    def revision(self) -> int:
        return self.table.revision + len(self.events)

    def set(self, **changes: Any) -> None:
        self.table = replace(self.table, **changes)

    def set_seat(self, number: int, /, **changes: Any) -> None:
        seats = list(self.table.seats)
        seats[number - 1] = replace(seats[number - 1], **changes)
        self.set(seats=tuple(seats))
        self.standings_changed = True

    def new_generation(self) -> int:
        self.set(generations=self.table.generations + 1)
        return self.table.generations

    def emit(self, **kind: Any) -> None:
        """Adds an event, given as the one field of `Event.kind`."""
        self.emit_encoded(pb.Event(**kind).SerializeToString(deterministic=True))
        self._stage_changed = self.standings_changed = True

    def emit_encoded(self, kind: bytes) -> None:
        """For the events of plain play. The caller says whether the standings changed."""
        time = nest(_TIME, fragments.timestamp(self.now))
        revision = VARINT[self.revision + 1]
        self.events += (_REVISION + revision + time + _ACTOR + VARINT[self.actor] + kind,)

    def finish(self) -> Commit:
        table = self.table
        table = replace(
            table,
            version=table.version + 1,
            revision=table.revision + len(self.events),
            acted_at=self.now if self.actor in _PEOPLE else table.acted_at,
            stage=views.stage(table) if self._stage_changed else table.stage,
            standings=views.standings(table) if self.standings_changed else table.standings,
        )
        return Commit(replace(table, due_at=due_at(table, self.policy)), self.events)
