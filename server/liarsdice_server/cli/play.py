"""`liarsdice play`: the terminal game. It starts an embedded server unless --server is given."""

import asyncio
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Annotated, NoReturn

import typer

from liarsdice import Client, LiarsDiceError, Tls
from liarsdice import v1 as pb
from liarsdice.terminal.app import TerminalApp
from liarsdice.terminal.formatting import sanitize
from liarsdice_server.app import App
from liarsdice_server.config import parsers, remote
from liarsdice_server.config.rule_flags import RuleFlags, enum_option
from liarsdice_server.config.secrets import secret
from liarsdice_server.config.settings import Limits, Settings
from liarsdice_server.observability.logs import configure_logs
from liarsdice_server.tables.policy import DAY, Policy

_PANEL = "A new game"
_DEFAULT_BOTS = 3


def _parse_turn_limit(text: str) -> int:
    try:
        return parsers.span(text, minimum="1s", maximum="7d")
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


@dataclass(frozen=True)
class Play(RuleFlags, remote.TlsFlags):
    """Play in the terminal, against bots or with friends."""

    name: Annotated[str, typer.Option(help="Your display name.")] = ""
    bots: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=19,
            help=f"How many bots: {_DEFAULT_BOTS} by default, or none with --open-seats.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    level: Annotated[
        int | None, enum_option(pb.BotLevel, "How well bots play (medium by default)", _PANEL)
    ] = None
    open_seats: Annotated[
        int,
        typer.Option(
            min=0,
            max=19,
            help="Keep seats for friends, and get an invite code.",
            rich_help_panel=_PANEL,
        ),
    ] = 0
    turn_limit: Annotated[
        int | None,
        typer.Option(
            parser=_parse_turn_limit,
            metavar="SPAN",
            help="The time limit for a move, such as 30s.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    fast: Annotated[
        bool, typer.Option("--fast", help="Bots move without a delay.", rich_help_panel=_PANEL)
    ] = False
    seed: Annotated[
        str, typer.Option(help="The same seed rolls the same dice.", rich_help_panel=_PANEL)
    ] = ""
    server: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help=f"Play on this server. Any JWT or API key goes {remote.WHERE_CREDENTIAL_GOES}.",
            rich_help_panel=remote.PANEL,
        ),
    ] = None
    join: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", help="Take a seat by invite code.", rich_help_panel=remote.PANEL
        ),
    ] = None

    def run(self) -> None:
        if self.server is None and (self.join is not None or self.tls):
            _fail("--join and the TLS flags need --server HOST:PORT")
        game_flags = (self.bots, self.open_seats, self.turn_limit, self.fast, self.seed)
        if self.join is not None and (self.rules.ListFields() or any(game_flags)):
            _fail("--join takes the host's table as it is; leave out the flags for rules and seats")
        default_bots = 0 if self.open_seats else _DEFAULT_BOTS
        terminal = TerminalApp(
            name=self.name.strip(),
            invite_code=self.join,
            rules=self.rules,
            timing=self._timing(),
            bots=default_bots if self.bots is None else self.bots,
            bot_level=pb.BotLevel.ValueType(self.level or pb.BOT_LEVEL_MEDIUM),
            open_seats=self.open_seats,
            seed=self.seed,
        )
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_play(terminal, self.server, self.tls))

    def _timing(self) -> pb.Timing:
        timing = pb.Timing()
        if self.turn_limit is not None:
            timing.turn_limit.FromMilliseconds(self.turn_limit)
        if self.fast:
            timing.bot_delay.SetInParent()
            timing.reveal_pause.SetInParent()
        return timing


async def _play(terminal: TerminalApp, server: str | None, tls: Tls | bool) -> None:
    async with _embedded_server() if server is None else nullcontext(server) as address:
        try:
            credential = "" if server is None else secret(os.environ, remote.CREDENTIAL)
            async with Client(
                address, credential=credential, tls=tls, retry=remote.RETRY
            ) as client:
                flags = ["--server", address, *["--tls"] * bool(tls)]
                await terminal.play(client, shlex.join(["liarsdice", "play", *flags]))
        except LiarsDiceError as error:
            _fail(remote.describe_error(error, address))
        except UnicodeEncodeError as error:
            _fail(f"{error.object!r} is not valid UTF-8")
        except (OSError, ValueError) as error:
            _fail(str(error))


@asynccontextmanager
async def _embedded_server() -> AsyncIterator[str]:
    configure_logs("error", "text")
    # This server has one game, so it should not shed load or abort the game during a long break.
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
