"""Seat and spectator tokens. They are derived, not stored, so a retry can return the same ones."""

import re
from hashlib import blake2b

from liarsdice_server.tables.state import Table

SPECTATOR = 0
_TOKEN = re.compile(r"ldt_([0-9a-f]{24})_([0-9]{1,2})_[0-9a-f]{32}")


def token_for(table: Table, seat: int, generation: int) -> str:
    proof = blake2b(b"%d.%d" % (seat, generation), key=table.secret, digest_size=16)
    return f"ldt_{table.game_id}_{seat}_{proof.hexdigest()}"


def spectator_token(table: Table) -> str:
    return token_for(table, SPECTATOR, 0)


def read_token(credential: str) -> tuple[str, int] | None:
    """The game and the seat that a token names, not yet verified. None if it is not a token."""
    found = _TOKEN.fullmatch(credential)
    return (found[1], int(found[2])) if found else None
