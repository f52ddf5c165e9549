"""Sightings, in a hash for each game, and the replicas' heartbeats. Junk in either is ignored."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from liarsdice_server.store.interface import Sighting
from liarsdice_server.store.valkey.client import Command
from liarsdice_server.store.valkey.connection import Connection
from liarsdice_server.store.valkey.keys import Keys, Partition
from liarsdice_server.store.valkey.pubsub import SIGHTED, PubSub
from liarsdice_server.store.valkey.scripts import HEARTBEATS, SIGHTINGS, pack

# In seconds. Sightings go with their game, unless a replica of the first release deletes it.
_KEEP_SIGHTINGS = 30 * 24 * 60 * 60
_KEEP_HEARTBEATS = 5 * 60
# The field is "seat replica", and its value "arrival time connected watched".
_SIGHTING = re.compile(rb"([0-9]{1,2}) ([0-9a-f]+) ([0-9]{1,18}) ([0-9]{1,18}) ([01]) ([01])")
_HEARTBEAT = re.compile(rb"([0-9a-f]+) ([0-9]{1,18})")


class PresenceKeys:
    def __init__(self, connection: Connection, keys: Keys, pubsub: PubSub) -> None:
        self._connection = connection
        self._keys = keys
        self._pubsub = pubsub

    async def sightings(self, game_id: str) -> list[Sighting]:
        fields = await self._connection.hgetall(self._keys.of(game_id).presence(game_id)) or {}
        found = filter(None, (_SIGHTING.fullmatch(b" ".join(pair)) for pair in fields.items()))
        return [
            Sighting(
                game_id,
                int(seat),
                int(arrival),
                replica.decode(),
                on == b"1",
                int(at),
                seen == b"1",
            )
            for seat, replica, arrival, at, on, seen in (match.groups() for match in found)
        ]

    async def record(self, sightings: Sequence[Sighting], live: Collection[str]) -> None:
        by_partition: defaultdict[Partition, list[Sighting]] = defaultdict(list)
        for sighting in sightings:
            by_partition[self._keys.of(sighting.game_id)].append(sighting)
        await self._connection.batch([self._command(*pair, live) for pair in by_partition.items()])

    async def heartbeats(self, own: dict[str, int], forget: Collection[str]) -> dict[str, int]:
        times = {replica: str(time) for replica, time in own.items()}
        request = pack((times, list(forget), _KEEP_HEARTBEATS))
        flat = await self._connection.run(HEARTBEATS, [self._keys.heartbeats], [request])
        pairs = map(b" ".join, zip(flat[::2], flat[1::2], strict=True))
        return {m[1].decode(): int(m[2]) for m in map(_HEARTBEAT.fullmatch, pairs) if m}

    def _command(
        self, partition: Partition, sightings: list[Sighting], live: Collection[str]
    ) -> Command:
        keys, rows = [], []
        for each in sightings:
            keys += [partition.game(each.game_id), partition.presence(each.game_id)]
            # Numbers are strings, because Lua would round them.
            values = each.arrival, each.time, int(each.connected), int(each.watched)
            notification = self._pubsub.notification(each.game_id, SIGHTED)
            rows.append((each.seat, each.replica, *map(str, values), notification))
        return ["EVAL", SIGHTINGS, str(len(keys)), *keys, pack((rows, list(live), _KEEP_SIGHTINGS))]
