"""Whether this replica should be sent calls."""

from liarsdice_server.runtime.shutdown import Shutdown
from liarsdice_server.store.interface import Room, Store


class Readiness:
    def __init__(self, store: Store, shutdown: Shutdown) -> None:
        self._store = store
        self._shutdown = shutdown

    def problem(self) -> str:
        """Why it should not, or "" if it should."""
        if self._shutdown.draining:
            return "stopping"
        # Every replica shares a full store, and only calls that reach one can abort its games.
        is_full = self._store.room is Room.NONE
        return "" if self._store.available or is_full else "the store is unavailable"
