"""Draws dice. The output stays readable without colour."""

from collections.abc import Iterable
from itertools import zip_longest

from rich import box
from rich.columns import Columns
from rich.panel import Panel
from rich.text import Text

_PIPS = {
    1: "     |  o  |     ",
    2: "o    |     |    o",
    3: "o    |  o  |    o",
    4: "o   o|     |o   o",
    5: "o   o|  o  |o   o",
    6: "o   o|o   o|o   o",
}


def large(dice: Iterable[int], *, stars: bool, ascii_only: bool) -> Columns:
    """Draws dice with their pips."""
    drawn = []
    for face in dice:
        pip = "*" if stars and face == 1 else "o" if ascii_only else "●"
        pips = Text(_PIPS[face].replace("o", pip).replace("|", "\n"), style="bold")
        drawn.append(Panel(pips, box.ROUNDED, padding=0, width=7))
    return Columns(drawn, padding=(0, 1))


def small(dice: Iterable[int], *, stars: bool, matching: Iterable[bool] = ()) -> Text:
    """Draws dice as digits, and puts the matching ones in brackets."""
    row = Text()
    for face, matches in zip_longest(dice, matching):
        digit = "*" if stars and face == 1 else str(face)
        row.append(f"[{digit}]" if matches else f" {digit} ", "bold green" if matches else None)
    return row
