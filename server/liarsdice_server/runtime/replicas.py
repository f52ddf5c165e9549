"""Which other replicas are alive, so that the seats of a dead one stop counting as connected.

A replica is dead once its heartbeat has stayed the same for several of this one's reads. Counting
reads, and not time, means that no pause, outage or difference between clocks is taken for a death.
"""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Collection
from contextlib import suppress

from liarsdice_server.refusal import Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.store.interface import Sighting, Store
from liarsdice_server.tables.policy import SECOND

BEAT_EVERY = 3 * SECOND
_DEAD_AFTER = 6  # reads; so a death is noticed 18 to 21 s after the last beat
_FORGOTTEN_AFTER = 20
# A sighting this new may be from a replica whose first heartbeat has yet to be read.
_NEW_SIGHTING = 3 * BEAT_EVERY
_DEATHS_KEPT = 1000


class Replicas:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.on_change: Callable[[], None] = lambda: None  # one has died, or come back
        self._store = store
        self._clock = clock
        # Each other replica's heartbeat, and for how many reads it has been the same.
        self._heard: dict[str, tuple[int, int]] | None = None
        self._live: set[str] = set()
        self._died_at: OrderedDict[str, int] = OrderedDict()
        self._needed = False
        self.start_afresh()

    @property
    def live(self) -> Collection[str]:
        return self._live

    def start_afresh(self) -> None:
        """For when the store may have lost writes. What it has under the old id then dies."""
        self.own_id = secrets.token_hex(6)
        self._is_beating = False

    def disconnected_at(self, sighting: Sighting) -> int | None:
        """None while it holds. For a sighting by another replica."""
        if not sighting.connected:
            return sighting.time
        if sighting.replica in self._live or self._clock.now() < sighting.time + _NEW_SIGHTING:
            return None
        return max(sighting.time, self._died_at.get(sighting.replica, 0))

    async def before_sightings(self) -> None:
        """A replica with nobody connected has no heartbeat, so it leaves nothing in the store."""
        self._needed = True
        if not self._is_beating:
            own_id = self.own_id
            await self._store.heartbeats({own_id: self._clock.now()}, ())
            self._is_beating = own_id == self.own_id

    async def run(self, has_visits: Callable[[], bool]) -> None:
        while True:
            with suppress(Refusal):
                await self._beat(self._needed or has_visits())
            await self._clock.sleep(BEAT_EVERY)

    async def _beat(self, is_needed: bool) -> None:
        self._needed, heard = False, self._heard or {}
        forget = [replica for replica, (_, reads) in heard.items() if reads >= _FORGOTTEN_AFTER]
        if not is_needed:
            self._is_beating = False
            forget.append(self.own_id)
        own = {self.own_id: self._clock.now()} if is_needed else {}
        beats = await self._store.heartbeats(own, forget)
        beats.pop(self.own_id, None)
        self._heard = {
            replica: (beat, self._reads(replica, beat)) for replica, beat in beats.items()
        }
        live = {replica for replica, (_, reads) in self._heard.items() if reads < _DEAD_AFTER}
        died, revived = self._live - live, live & self._died_at.keys()
        self._live = live
        for replica in revived:
            del self._died_at[replica]
        for replica in died:
            self._died_at[replica] = self._clock.now()
            if len(self._died_at) > _DEATHS_KEPT:
                self._died_at.popitem(last=False)
        if died or revived:
            self.on_change()

    def _reads(self, replica: str, beat: int) -> int:
        if self._heard is None:  # the first read has only the time to go by
            return max(self._clock.now() - beat, 0) // BEAT_EVERY
        earlier, reads = self._heard.get(replica, (None, 0))
        return reads + 1 if beat == earlier else 0
