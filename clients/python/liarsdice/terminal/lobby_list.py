"""Lists the open lobbies, and asks which one to join."""

from contextlib import aclosing

from rich.table import Table
from rich.text import Text

from liarsdice import Client
from liarsdice import v1 as pb
from liarsdice.terminal.formatting import Formatter, sanitize
from liarsdice.terminal.keyboard import Keyboard
from liarsdice.terminal.screen import Screen

_MOST_SHOWN = 20


async def choose_lobby(client: Client, pool: str, keyboard: Keyboard, screen: Screen) -> str | None:
    """Returns the invite code of the user's choice, or None if they make none."""
    lobbies = await _newest(client, pool)
    if not lobbies:
        screen.print(Text("No lobby is open. Host one with --open-seats and --listed."))
        return None
    screen.print(_table(lobbies))
    codes = {str(number): lobby.invite_code for number, lobby in enumerate(lobbies, 1)}
    while True:
        screen.print(Text("Type a lobby's number to join it, or press Enter to leave."))
        screen.prompt("> " if keyboard.interactive else "")
        while not keyboard.ready:
            await keyboard.read_more()
        if (line := keyboard.take()) is None:
            screen.end_line()
            return None
        screen.terminal_ended_line()
        answer = line.strip("\ufeff \t\r.").casefold()
        if answer in codes or answer in ("", "q", "quit"):
            return codes.get(answer)


async def _newest(client: Client, pool: str) -> list[pb.Lobby]:
    lobbies: list[pb.Lobby] = []
    async with aclosing(client.list_lobbies(pool, page_size=_MOST_SHOWN)) as listed:
        async for lobby in listed:
            lobbies.append(lobby)
            if len(lobbies) == _MOST_SHOWN:
                break
    return lobbies


def _table(lobbies: list[pb.Lobby]) -> Table:
    table = Table("", "Host", "Game", "Seats taken", box=None, pad_edge=False)
    table.add_column("Invite code", no_wrap=True)
    for number, lobby in enumerate(lobbies, 1):
        view = lobby.view
        variant = pb.Variant.DESCRIPTOR.values_by_number.get(view.rules.variant)
        game = variant.name.removeprefix("VARIANT_").lower().replace("_", "-") if variant else "?"
        taken = sum(seat.held or not seat.open for seat in view.seats)
        table.add_row(
            str(number),
            Text(Formatter(view).name(view.host_seat) if view.host_seat else ""),
            game,
            f"{taken} of {len(view.seats)}",
            Text(sanitize(lobby.invite_code)),
        )
    return table
