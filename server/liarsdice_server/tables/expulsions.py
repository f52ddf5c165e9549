"""Remembers who lost a seat without asking to, in order to tell them why and to keep them out."""

from hmac import compare_digest

from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.tables.ids import account_of, login_key
from liarsdice_server.tables.state import Expulsion, Seat, Table
from liarsdice_server.tables.tokens import token_for

# Of older ones, a lobby keeps only those that keep somebody out.
RECENT = 32
_REMOVED = "you were removed from this game"
_DROPPED = "you were disconnected for too long while you waited; call QuickMatch again"


def with_expulsion(table: Table, seat: Seat, *, removed: bool) -> tuple[Expulsion, ...]:
    account = _account(seat.player_id) if seat.verified else ""
    old, recent = table.expulsions[: 1 - RECENT], table.expulsions[1 - RECENT :]
    bans = (each for each in old if each.removed and each.account)
    return (*bans, *recent, Expulsion(seat.number, seat.generation, account, removed))


def without_player(table: Table, player_id: str) -> tuple[Expulsion, ...]:
    account = _account(player_id)
    return tuple(each for each in table.expulsions if each.account != account)


def is_banned(table: Table, player_id: str) -> bool:
    """`player_id` is verified, or empty."""
    expulsion = _of_player(table, player_id)
    return expulsion is not None and expulsion.removed


def you_were_removed() -> Refusal:
    return Refusal(Cause.YOU_WERE_REMOVED, _REMOVED)


def refusal_for_player(table: Table, player_id: str) -> Refusal | None:
    if (expulsion := _of_player(table, player_id)) is None:
        return None
    return you_were_removed() if expulsion.removed else Refusal(Cause.YOU_WERE_DROPPED, _DROPPED)


def refusal_for_token(table: Table, token: str, seat: int) -> Refusal | None:
    for each in table.expulsions[-RECENT:]:
        if each.seat == seat and compare_digest(token, token_for(table, seat, each.generation)):
            if each.removed:
                return Refusal(Cause.REMOVED_FROM_GAME, _REMOVED)
            return Refusal(Cause.DROPPED_FROM_QUEUE, _DROPPED)
    return None


def _of_player(table: Table, player_id: str) -> Expulsion | None:
    account = _account(player_id) if player_id and table.expulsions else None
    return next((each for each in table.expulsions if each.account == account), None)


def _account(player_id: str) -> str:
    return account_of(login_key(player_id))
