"""Page sizes and page tokens. A token is no secret: it holds a place, and what it is a place in."""

import re

from liarsdice_server.tables import fields
from liarsdice_server.tables.ids import digest

DEFAULT_SIZE = 100
LARGEST = 500
_TOKEN = re.compile(r"([0-9a-f]{1,40})\.[0-9a-f]{8}")


def page_size(asked: int) -> int:
    if asked < 0:
        raise fields.invalid("page_size", "cannot be negative")
    return min(asked or DEFAULT_SIZE, LARGEST)


def page_token(scope: str, place: str) -> str:
    return f"{place}.{digest(scope, place)[:8]}"


def read_page_token(scope: str, token: str) -> str:
    """The place, in hex digits; "" for the first page."""
    if not token:
        return ""
    found = _TOKEN.fullmatch(token)
    if not found or token != page_token(scope, found[1]):
        raise fields.invalid("page_token", "is not from this listing; start again without it")
    return found[1]
