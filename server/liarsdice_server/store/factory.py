"""Builds the store that a location names."""

from importlib.util import find_spec

from liarsdice_server.store.interface import CannotOpen, Store
from liarsdice_server.store.location import Location
from liarsdice_server.store.memory import MemoryStore


def make_store(location: Location | None) -> Store:
    """It connects when it is opened. Either step may raise CannotOpen."""
    if location is None:
        return MemoryStore()
    if find_spec("glide") is None:
        raise CannotOpen(
            "the Valkey store needs valkey-glide: install liarsdice with its extra, "
            "as in pip install '.[valkey]'"
        )
    from liarsdice_server.store.valkey.store import ValkeyStore

    return ValkeyStore(location)
