"""`liarsdice play`: the terminal game, with a server of its own unless it is given one."""

import asyncio
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Annotated, NoReturn

import typer

from liarsdice import Client, LiarsDiceError, Tls
from liarsdice import v1 as pb
from liarsdice.terminal.app import TerminalApp
from liarsdice.terminal.formatting import sanitize
from liarsdice_server.app import App
from liarsdice_server.config import parsers, remote
from liarsdice_server.config.rule_flags import enum_option, with_rule_flags
from liarsdice_server.config.secrets import secret
from liarsdice_server.config.settings import Limits, Settings
from liarsdice_server.observability.logs import configure_logs
from liarsdice_server.tables.policy import DAY, Policy

_TABLE = "A new table"


def _turn_limit(text: str) -> int:
    try:
        return parsers.span(text, "1s", "7d")
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


@with_rule_flags
def play(
    rules: pb.Rules,
    name: Annotated[str, typer.Option(help="What the others call you.")] = "",
    bots: Annotated[
        int | None,
        typer.Option(
            min=0, max=19, help="How many: 3, or none with --open-seats.", rich_help_panel=_TABLE
        ),
    ] = None,
    level: Annotated[
        int | None, enum_option(pb.BotLevel, "How well bots play (medium unless set)", _TABLE)
    ] = None,
    open_seats: Annotated[
        int,
        typer.Option(
            min=0,
            max=19,
            help="Host: keep seats for friends, and get a code.",
            rich_help_panel=_TABLE,
        ),
    ] = 0,
    turn_limit: Annotated[
        int | None,
        typer.Option(
            parser=_turn_limit,
            metavar="SPAN",
            help="For a move, such as 30s.",
            rich_help_panel=_TABLE,
        ),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="Bots do not wait.", rich_help_panel=_TABLE)
    ] = False,
    seed: Annotated[
        str, typer.Option(help="The same seed rolls the same dice.", rich_help_panel=_TABLE)
    ] = "",
    server: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help=f"Play there. Any JWT or API key goes {remote.WHERE_CREDENTIAL_GOES}.",
            rich_help_panel=remote.PANEL,
        ),
    ] = None,
    join: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", help="Take a seat by invite code.", rich_help_panel=remote.PANEL
        ),
    ] = None,
    tls: remote.UseTls = False,
    tls_ca: remote.TlsCa = None,
    tls_cert: remote.TlsCert = None,
    tls_key: remote.TlsKey = None,
) -> None:
    """Play in the terminal, against bots or with friends."""
    secure = remote.chosen_tls(tls, tls_ca, tls_cert, tls_key)
    if server is None and (join is not None or secure):
        _fail("--join and the TLS flags need --server HOST:PORT")
    lays_table = any([rules.ListFields(), bots, open_seats, turn_limit, fast, seed])
    if join is not None and lays_table:
        _fail("--join takes the host's table as it is; leave out the flags for rules and seats")
    timing = pb.Timing()
    if turn_limit is not None:
        timing.turn_limit.FromMilliseconds(turn_limit)
    if fast:
        timing.bot_delay.SetInParent()
        timing.reveal_pause.SetInParent()
    terminal = TerminalApp(
        name=name.strip(),
        invite_code=join,
        rules=rules,
        timing=timing,
        bots=bots if bots is not None else 0 if open_seats else 3,
        bot_level=pb.BotLevel.ValueType(level or pb.BOT_LEVEL_MEDIUM),
        open_seats=open_seats,
        seed=seed,
    )
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_play(terminal, server, secure))


async def _play(terminal: TerminalApp, server: str | None, tls: Tls | bool) -> None:
    async with _own_server() if server is None else nullcontext(server) as address:
        try:
            credential = "" if server is None else secret(os.environ, remote.CREDENTIAL)
            async with Client(
                address, credential=credential, tls=tls, retry=remote.RETRY
            ) as client:
                flags = ["--server", address, *["--tls"] * bool(tls)]
                await terminal.play(client, shlex.join(["liarsdice", "play", *flags]))
        except LiarsDiceError as error:
            _fail(remote.cause_of(error, address))
        except UnicodeEncodeError as error:
            _fail(f"{error.object!r} is not valid UTF-8")
        except (OSError, ValueError) as error:
            _fail(str(error))


@asynccontextmanager
async def _own_server() -> AsyncIterator[str]:
    configure_logs("error", "text")
    # It serves one table, so a busy machine or a long break is no reason to refuse or end a game.
    policy = Policy(allow_seeds=True, idle_timeout=7 * DAY)
    server = App(Settings(listen="127.0.0.1:0", policy=policy, limits=Limits(max_lag=0)))
    await server.start()
    try:
        yield server.address
    finally:
        await server.stop()


def _fail(cause: str) -> NoReturn:
    typer.echo(f"liarsdice play: {sanitize(cause)}", err=True)
    raise typer.Exit(1)
