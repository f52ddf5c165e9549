"""The variant and its options. Enum values match the proto's, and field names are stored."""

from enum import IntEnum

from liarsdice_server.frozen import Frozen

MIN_PLAYERS = 2
MAX_PLAYERS = 20


class Variant(IntEnum):
    CLASSIC = 1
    PERUDO = 2
    BUILD_UP = 3
    CALL_MY_BLUFF = 4
    COMMON_HAND = 5


class RaiseRule(IntEnum):
    QUANTITY_FIRST = 1
    FACE_FIRST = 2


class SpotOn(IntEnum):
    OFF = 1
    ON_TURN = 2
    ANY_PLAYER = 3


class Palifico(IntEnum):
    OFF = 1
    THREE_OR_MORE = 2
    ALWAYS = 3


class Rules(Frozen, frozen=True, cache_hash=True):  # a cache key for every move
    """In a game's rules, an option is None exactly when the variant does not support it."""

    variant: Variant = Variant.CLASSIC
    starting_dice: int | None = None
    wild_ones: bool | None = None
    raise_rule: RaiseRule | None = None
    spot_on: SpotOn | None = None
    palifico: Palifico | None = None
    sum_endgame: bool | None = None
    show_and_reroll: bool | None = None
    lives: int | None = None
