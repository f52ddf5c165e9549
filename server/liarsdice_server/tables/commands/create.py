"""Laying a new table."""

from collections.abc import Mapping
from hashlib import sha256

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from liarsdice_server.tables import fields, ids
from liarsdice_server.tables import seats as lobby
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.commands.dispatch import actor_of
from liarsdice_server.tables.encoding import views
from liarsdice_server.tables.encoding.messages import rules_from, timing_from
from liarsdice_server.tables.idempotency import Fingerprint
from liarsdice_server.tables.permissions import Caller, Login, Platform, identity
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Seat, Table, Timing


class Entropy(Frozen, frozen=True):
    """32 random bytes for each purpose, so that publishing one tells nothing of the others."""

    game_id: bytes
    invite_code: bytes
    secret: bytes
    dice_seed: bytes
    bot_seed: bytes


class Plan(Frozen, frozen=True):
    game_id: str
    rules: Rules
    timing: Timing
    seats: tuple[Seat, ...]  # whoever is seated has the seat's number as their generation
    labels: Mapping[str, str]
    platform_game: bool = False
    first_seat: int = 0
    seed: str = ""
    pool: str = ""
    previous_game_id: str = ""


def check_creator(request: pb.CreateGameRequest, caller: Caller, now: int) -> None:
    """What is checked before a retry is looked for."""
    identity(caller, "", "player_id", now)
    players = request.seats[: MAX_PLAYERS + 1]
    if isinstance(caller, Login) and sum(not player.bot_level for player in players) > 1:
        raise Refusal(
            Reason.NOT_ALLOWED, "a login may seat only itself and bots; use open_seats for others"
        )
    # A receipt sorts the labels, which would be slow for a mebibyte of them.
    fields.check_labels(request.labels)


def create(
    request: pb.CreateGameRequest,
    caller: Caller,
    fingerprint: Fingerprint | None,
    partition: int,
    entropy: Entropy,
    now: int,
    policy: Policy,
) -> Commit:
    named = len(request.seats)
    fields.check_range("open_seats", request.open_seats, 0, MAX_PLAYERS)
    size = named + request.open_seats
    fields.check_range("seats and open_seats together", size, MIN_PLAYERS, MAX_PLAYERS)
    seats = [
        lobby.seated(number, _occupant(player, number, caller, now), generation=number)
        for number, player in enumerate(request.seats, 1)
    ]
    player_ids = [seat.player_id for seat in seats if seat.player_id]
    if len(set(player_ids)) < len(player_ids):
        raise fields.invalid("seats", "has the same player_id twice")
    fields.check_range("first_seat", request.first_seat, 0, size)
    _check_seed(request, policy)
    plan = Plan(
        game_id=ids.new_game_id(partition, entropy.game_id),
        rules=rules_from(request.rules),
        timing=timing_from(request.timing),
        seats=(*seats, *map(Seat, range(named + 1, size + 1))),
        labels=request.labels,
        platform_game=isinstance(caller, Platform),
        first_seat=request.first_seat,
        seed=request.seed,
    )
    change = new_table(plan, caller, entropy, now, policy)
    if fingerprint:
        change.set(idempotency=fingerprint.recorded(change.table, (0, 0)))
    lobby.start_if_full(change)
    return change.finish()


def new_table(plan: Plan, caller: Caller, entropy: Entropy, now: int, policy: Policy) -> Change:
    invites = not plan.pool and any(seat.open for seat in plan.seats)
    partition = ids.partition_of_game(plan.game_id)
    seed = plan.seed.encode()
    table = Table(
        game_id=plan.game_id,
        secret=entropy.secret,
        dice_seed=sha256(seed).digest() if seed else entropy.dice_seed,
        bot_seed=sha256(b"bots:" + seed).digest() if seed else entropy.bot_seed,
        seeded=bool(seed),
        rules=plan.rules,
        timing=plan.timing,
        platform_game=plan.platform_game,
        first_seat=plan.first_seat,
        invite_code=ids.new_invite_code(partition, entropy.invite_code) if invites else "",
        pool=plan.pool,
        fill_at=now + policy.quick_match_fill if plan.pool else 0,
        created_at=now,
        seats=plan.seats,
        generations=len(plan.seats),
        idempotency={},
        heading=b"",
    )
    change = Change(table, actor_of(caller), now, policy)
    change.set(heading=views.heading(table, plan.labels, plan.previous_game_id))
    view = pb.GameView.FromString(
        change.table.heading + views.stage(table) + views.standings(table)
    )
    repeated = pb.GameCreated.DESCRIPTOR.fields_by_name
    change.emit(
        game_created={f.name: value for f, value in view.ListFields() if f.name in repeated}
    )
    return change


def _occupant(player: pb.Player, number: int, caller: Caller, now: int) -> lobby.Occupant:
    field = f"seats[{number - 1}]"
    player_id, verified = identity(caller, player.player_id, f"{field}.player_id", now)
    fields.check_name(f"{field}.display_name", player.display_name)
    fields.check_enum(f"{field}.bot_level", player.bot_level, pb.BotLevel.values())
    if player.bot_level:
        # Nobody may look through a bot's seat, so its id is a label whoever gave it.
        return lobby.Occupant(player.player_id, False, player.display_name, player.bot_level)
    return lobby.Occupant(player_id, verified, player.display_name)


def _check_seed(request: pb.CreateGameRequest, policy: Policy) -> None:
    if not request.seed:
        return
    fields.check_length("seed", request.seed, fields.NOTE)
    if not policy.allow_seeds:
        raise fields.invalid("seed", "needs a server that was started with --allow-seeds")
    if request.open_seats:
        raise fields.invalid("seed", "cannot go with open_seats: you would know your guests' dice")
