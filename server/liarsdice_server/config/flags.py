"""The flags of `liarsdice serve`. Each is also a variable. Spans are milliseconds."""

# ruff: noqa: RUF009 - `_flag` gives a field, not a default

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer

from liarsdice_server.config import parsers
from liarsdice_server.observability.logs import FORMATS, LEVELS
from liarsdice_server.service.client_address import Networks
from liarsdice_server.store.location import DEFAULT_PREFIX, DEFAULT_TIMEOUT

_NETWORK, _STORE, _PLATFORM = "Network", "Store", "Platform"
_GAMES, _LIMITS, _LOGS = "Games", "Limits", "Logs"


@dataclass(frozen=True)
class _Kind:
    metavar: str
    read: Callable[[str], object]
    repeats: bool = False


def _span(least: str, most: str = "365d") -> _Kind:
    return _Kind("SPAN", partial(parsers.span, least=least, most=most))


def _choice(among: tuple[str, ...]) -> _Kind:
    return _Kind("WORD", partial(parsers.choice, among=among))


_SWITCH = _Kind("", bool)
_TEXT = _Kind("TEXT", str.strip)
_ADDRESS = _Kind("HOST:PORT", parsers.address)
_FILE = _Kind("FILE", parsers.path)
_URL = _Kind("URL", parsers.url)
_COUNT = _Kind("N", parsers.count)
_RANGES = _Kind("RANGE", parsers.networks, repeats=True)


def _flag(panel: str, kind: _Kind, default: str | None, about: str) -> Any:
    return field(metadata={"panel": panel, "kind": kind, "default": default, "about": about})


@dataclass(frozen=True)
class Flags:
    listen: str = _flag(_NETWORK, _ADDRESS, "127.0.0.1:50051", "Port 0 takes any free port.")
    metrics_listen: str | None = _flag(
        _NETWORK, _ADDRESS, None, "Serve /metrics, /ready and /live over HTTP."
    )
    tls_cert: Path | None = _flag(_NETWORK, _FILE, None, "Serve TLS with this PEM chain.")
    tls_key: Path | None = _flag(_NETWORK, _FILE, None, "The certificate's key.")
    tls_client_ca: Path | None = _flag(
        _NETWORK, _FILE, None, "Mutual TLS: take only clients that this authority signed."
    )
    trusted_proxy: Networks | None = _flag(
        _NETWORK, _RANGES, None, "Believe X-Forwarded-For from these addresses or ranges."
    )
    grace: int = _flag(_NETWORK, _span("0", "1h"), "10s", "The time allowed for stopping.")
    drain_delay: int = _flag(
        _NETWORK, _span("0", "1h"), "0", "Of the grace: go on serving while health says not to."
    )

    store: str = _flag(
        _STORE, _TEXT, "memory", "memory, valkey://HOST:PORT or valkey+cluster://HOST:PORT."
    )
    store_user: str | None = _flag(_STORE, _TEXT, None, "Needs LIARSDICE_STORE_PASSWORD.")
    store_tls: bool = _flag(_STORE, _SWITCH, None, "Reach Valkey over TLS.")
    store_ca: Path | None = _flag(_STORE, _FILE, None, "TLS, with your own authority.")
    store_prefix: str = _flag(_STORE, _TEXT, DEFAULT_PREFIX, "What every key starts with.")
    store_timeout: int = _flag(
        _STORE, _span("100ms", "1h"), f"{DEFAULT_TIMEOUT:g}s", "The wait for each command."
    )

    allow_guests: bool = _flag(
        _PLATFORM, _SWITCH, None, "Take guests although there are API keys or logins."
    )
    jwks_url: str | None = _flag(_PLATFORM, _URL, None, "The keys that sign players' JWTs.")
    jwt_issuer: str | None = _flag(_PLATFORM, _TEXT, None, "The iss that a JWT must have.")
    jwt_audience: str | None = _flag(_PLATFORM, _TEXT, None, "The aud that a JWT must have.")
    webhook_url: str | None = _flag(
        _PLATFORM, _URL, None, "Delivery each ended game here. Needs LIARSDICE_WEBHOOK_SECRET."
    )
    webhook_timeout: int = _flag(
        _PLATFORM, _span("100ms", "5m"), "15s", "The wait for one post to be answered."
    )

    allow_seeds: bool = _flag(_GAMES, _SWITCH, None, "Let CreateGame fix the dice. For tests.")
    keep_ended: int = _flag(_GAMES, _span("0"), "1h", "How long an ended game is kept.")
    idle_timeout: int = _flag(
        _GAMES, _span("1s"), "1h", "Abort a game in which no person has acted for this long."
    )
    quick_match_turn_limit: int = _flag(
        _GAMES, _span("1s", "7d"), "30s", "The time for a move in a quick match."
    )
    quick_match_fill: int = _flag(
        _GAMES, _span("0", "7d"), "20s", "The wait before bots fill a quick match."
    )

    max_games: int = _flag(_LIMITS, _COUNT, "100000", "Games in the store.")
    max_watches: int = _flag(_LIMITS, _COUNT, "50000", "Watches on this replica.")
    max_lag: int = _flag(
        _LIMITS, _span("0", "1h"), "100ms", "Refuse new games while this far behind; 0 never does."
    )
    guest_rate: float = _flag(
        _LIMITS,
        _Kind("N", parsers.rate),
        "5",
        "Games made or joined a second, by one address or login; 0 is no limit.",
    )

    log_level: str = _flag(_LOGS, _choice(LEVELS), "info", "debug, info, warning or error.")
    log_format: str = _flag(
        _LOGS, _choice(FORMATS), "auto", "text, json, or auto: text on a terminal."
    )


def signature() -> Signature:
    """The flags as Typer takes them: all still text, for `read_flags`."""
    parameters = []
    for flag in dataclasses.fields(Flags):
        kind: _Kind = flag.metadata["kind"]
        option = typer.Option(
            spelled(flag.name),
            envvar=variable(flag.name),
            show_envvar=False,
            show_default=kind is not _SWITCH,
            metavar=kind.metavar or None,
            help=flag.metadata["about"],
            rich_help_panel=flag.metadata["panel"],
        )
        typed = bool if kind is _SWITCH else list[str] | None if kind.repeats else str | None
        default = False if kind is _SWITCH else flag.metadata["default"]
        annotation = Annotated[typed, option]  # type: ignore[valid-type]
        parameters.append(
            Parameter(flag.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        )
    return Signature(parameters)


def read_flags(given: dict[str, Any]) -> Flags:
    read: dict[str, Any] = {}
    for flag in dataclasses.fields(Flags):
        kind: _Kind = flag.metadata["kind"]
        text = ",".join(given[flag.name] or ()) if kind.repeats else given[flag.name]
        # An empty value is how a template leaves a flag unset.
        if isinstance(text, str) and not text.strip():
            text = flag.metadata["default"]
        try:
            read[flag.name] = None if text is None else kind.read(text)
        except ValueError as error:
            raise ValueError(f"bad {spelled(flag.name)} ({variable(flag.name)}): {error}") from None
    return Flags(**read)


def spelled(name: str) -> str:
    return "--" + name.replace("_", "-")


def variable(name: str) -> str:
    return f"LIARSDICE_{name.upper()}"
