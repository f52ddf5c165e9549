"""All that is known of one game. These classes are the stored format: see docs/valkey.md.

Times are milliseconds since 1970, and spans are milliseconds. Enums are the proto's numbers.
"""

from msgspec import field

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.rules import Game, Rules

TIMEOUTS_UNTIL_AWAY = 2


class Timing(Frozen, frozen=True):
    turn_limit: int  # 0 for none
    bot_delay: int
    reveal_pause: int
    on_timeout: int


class Seat(Frozen, frozen=True):
    number: int
    player_id: str = ""
    verified: bool = False  # a key or a JWT vouched for player_id
    display_name: str = ""
    bot_level: int = 0
    arrival: int = 0  # the occupant's first generation; 0 while nobody sits here
    generation: int = 0  # that of the live token; 0 when there is none
    held: bool = False  # for the player who had it in the game before
    returning: bool = False  # taken by that player
    dropped: bool = False  # it was still open at the start
    timeouts: int = 0  # in a row
    out_reason: int = 0

    @property
    def open(self) -> bool:
        return not self.arrival and not self.dropped

    @property
    def is_person(self) -> bool:
        return bool(self.arrival) and not self.bot_level

    @property
    def away(self) -> bool:
        return self.timeouts >= TIMEOUTS_UNTIL_AWAY


class Ending(Frozen, frozen=True):
    reason: int
    time: int
    abort_reason: str


class Delivery(Frozen, frozen=True):
    """A result that the webhook has yet to take."""

    attempts: int
    next_at: int


class Table(Frozen, frozen=True):
    game_id: str
    secret: bytes  # behind the tokens; unlike the dice seed, never published
    dice_seed: bytes
    bot_seed: bytes
    seeded: bool
    rules: Rules
    timing: Timing
    platform_game: bool
    first_seat: int
    invite_code: str
    pool: str  # a quick match's key
    fill_at: int
    created_at: int
    seats: tuple[Seat, ...]  # seat n is at index n - 1
    generations: int  # how many have been given out
    idempotency: dict[str, bytes] = field(name="receipts")  # copied, never changed in place
    # These four are encoded parts of the public view, split by how often they change.
    heading: bytes  # never; the labels are kept only here
    stage: bytes = b""  # in a lobby, and at the start and the end
    standings: bytes = b""  # the seats: with each deal
    last_reveal: bytes = b""
    version: int = 0  # rises with every commit, even one with no event
    revision: int = 0
    state: int = pb.GAME_STATE_LOBBY
    game: Game | None = None
    turn_began_at: int = 0
    clock_runs_from: int = 0  # later than that, after a reveal
    acted_at: int = 0
    due_at: int = 0
    ending: Ending | None = None
    delivery: Delivery | None = field(default=None, name="post")
    rematch_id: str = ""

    @property
    def host_seat(self) -> int:
        if self.state != pb.GAME_STATE_LOBBY or self.pool:
            return 0
        people = ((seat.arrival, seat.number) for seat in self.seats if seat.is_person)
        return min(people, default=(0, 0))[1]

    def seat_of(self, player_id: str) -> int:
        """The seat that a verified player sits in, or 0."""
        for seat in self.seats:
            if seat.verified and seat.arrival and seat.player_id == player_id:
                return seat.number
        return 0

    def deadline_for(self, seat: int) -> int:
        """When the seat on turn runs out of time, or 0 for never."""
        if not self.timing.turn_limit or self.seats[seat - 1].bot_level:
            return 0
        return self.clock_runs_from + self.timing.turn_limit
