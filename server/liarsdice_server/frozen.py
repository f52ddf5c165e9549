"""The base class of all game state."""

import msgspec


class Frozen(msgspec.Struct, frozen=True, gc=False):
    """Immutable, so it is in no cycle, and the garbage collector need not walk 100,000 games."""
