"""How a replica hears that another has changed a game that it watches.

Each replica has channels of its own, and writes its id into the games that it watches. A commit
then publishes to just those replicas, and never to its author. A channel for each game would be
plainer, but glide goes over all its subscriptions whenever one is added: 86 ms at 20,000.
"""

import asyncio
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import structlog
from glide import GlideError, PubSubMsg

from liarsdice_server.refusal import Refusal
from liarsdice_server.store.interface import Listener
from liarsdice_server.store.valkey.client import Client
from liarsdice_server.store.valkey.connection import BEAT, Link
from liarsdice_server.store.valkey.keys import Keys, Partition
from liarsdice_server.store.valkey.scripts import WATCH

log = structlog.get_logger()

_NOTICE = re.compile(rb"([0-9a-f]{24}) ([0-9]{1,18})[0-9/]*")


class Notices:
    def __init__(self, link: Link, keys: Keys, listener: Listener) -> None:
        self.replica = secrets.token_hex(6)
        self.publish = "SPUBLISH" if link.client.location.cluster else "PUBLISH"
        self._channels = {partition.channels + self.replica for partition in keys.partitions}
        self._link = link
        self._keys = keys
        self._listener = listener
        self._watched: set[str] = set()
        self._dropped: set[str] = set()  # but our id is still in them
        self._dropping = asyncio.Lock()
        self._connections: dict[str, int] = {}
        self._in_doubt = False

    async def listen(self, client: Client) -> None:
        """The client must have been created with `hear`. Raises GlideError."""
        self._client = client
        self._beside = self._link.client.glide
        # glide would only time out on a channel that this user may not have.
        await self._link.client.batch([[self.publish, min(self._channels), ""]])
        await client.subscribe(self._channels)
        self._connections = await client.connections()

    def hear(self, message: PubSubMsg, _context: Any) -> None:
        text = message.message
        if notice := _NOTICE.fullmatch(text.encode() if isinstance(text, str) else text):
            game_id = notice[1].decode()
            if game_id in self._watched:
                self._listener.changed(game_id, int(notice[2]))

    async def subscribe(self, game_id: str) -> None:
        self._watched.add(game_id)
        self._dropped.discard(game_id)
        if self._dropping.locked():
            async with self._dropping:  # or that might land after this, and undo it
                pass
        await self._link.run(WATCH, [self._keys.of(game_id).game(game_id)], [self.replica, "1"])
        if game_id not in self._watched:
            self._dropped.add(game_id)

    def unsubscribe(self, game_id: str) -> None:
        if game_id in self._watched:
            self._watched.remove(game_id)
            self._dropped.add(game_id)

    def doubt(self) -> None:
        """The store was away, and may have come back without its last writes."""
        self._in_doubt = bool(self._watched)

    async def keep_checking(self) -> None:
        while True:
            await asyncio.sleep(BEAT)
            with suppress(GlideError, Refusal):
                await self._mend()
            with suppress(Refusal):
                await self._forget_dropped()

    async def _mend(self) -> None:
        known, self._connections = self._connections, {}
        if self._beside is not self._link.client.glide:
            # Commands have connected anew, and the address may lead to another server by now.
            self._beside = self._link.client.glide
            await self._client.start_afresh()
        try:
            connections = await self._client.connections()
            if sum(connections.values()) < len(self._channels):
                # Only commands with keys make glide look at once for a node's successor.
                await self._client.batch([["EXISTS", p.claims] for p in self._keys.partitions])
                await self._client.subscribe(self._channels)
                connections, known = await self._client.connections(), {}
        except GlideError:
            await self._client.start_afresh()
            return
        if sum(connections.values()) < len(self._channels):
            return
        if connections == known and not self._in_doubt:
            self._connections = known
            return
        self._in_doubt = False
        await self._mark(self._watched, watching=True)
        self._connections = connections
        log.info("notices are back")
        self._listener.reconnected()

    async def _forget_dropped(self) -> None:
        dropped, self._dropped = self._dropped, set()
        async with self._dropping:
            # If it fails, we are only sent notices that we ignore.
            await self._mark(dropped, watching=False)

    async def _mark(self, game_ids: Iterable[str], *, watching: bool) -> None:
        games: defaultdict[Partition, list[str]] = defaultdict(list)
        for game_id in game_ids:
            partition = self._keys.of(game_id)
            games[partition].append(partition.game(game_id))
        arguments = [self.replica, str(int(watching))]
        await asyncio.gather(*(self._link.run(WATCH, keys, arguments) for keys in games.values()))
