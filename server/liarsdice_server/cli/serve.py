"""`liarsdice serve`: runs a server until it is told to stop."""

import asyncio
import gc
import os
import signal
import threading
from contextlib import suppress
from typing import Any

import structlog
import typer

from liarsdice import v1 as pb
from liarsdice_server.app import App
from liarsdice_server.config.flags import read_flags, signature
from liarsdice_server.config.loading import location_from, settings_from
from liarsdice_server.config.settings import Settings
from liarsdice_server.config.warnings import cautions
from liarsdice_server.observability.logs import configure_logs, log_stray_fault
from liarsdice_server.store.factory import make_store
from liarsdice_server.store.interface import CannotOpen, Store
from liarsdice_server.tables import index
from liarsdice_server.tables.policy import SECOND
from liarsdice_server.transport.addresses import CannotListen

try:
    from uvloop import new_event_loop
except ImportError:
    from asyncio import new_event_loop  # type: ignore[assignment]

log = structlog.get_logger()


class _BadSettings(typer.TyperException):
    exit_code = 2


def serve(**given: Any) -> None:
    """Serve games over gRPC.

    Every flag is also a variable: --max-games is LIARSDICE_MAX_GAMES. Spans read as 90s, 15m or 2h.

    Secrets come only from variables, or from the files that their _FILE twins name:
    LIARSDICE_API_KEY, LIARSDICE_JWT_SECRET, LIARSDICE_WEBHOOK_SECRET and LIARSDICE_STORE_PASSWORD.
    """
    try:
        flags = read_flags(given)
        settings = settings_from(flags, os.environ)
        location = location_from(flags, os.environ)
        warnings = list(cautions(settings, os.environ))
    except ValueError as error:
        raise _BadSettings(str(error)) from None
    configure_logs(flags.log_level, flags.log_format)
    _allow_many_connections()
    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            runner.run(_run(settings, make_store(location), warnings))
    except (CannotListen, CannotOpen) as error:
        raise typer.TyperException(str(error)) from None


serve.__signature__ = signature()  # type: ignore[attr-defined]
serve.__annotations__ = {name: flag.annotation for name, flag in signature().parameters.items()}


async def _run(settings: Settings, store: Store, warnings: list[str]) -> None:
    asyncio.get_running_loop().set_exception_handler(log_stray_fault)
    told_to_stop = _listen_for_signals(settings.grace)
    server = App(settings, store)
    await server.start()
    # All that is here by now stays for good, so no collection need look at it again.
    gc.freeze()
    # Each waiting watch holds a few objects until its next move. At the default of 700 they are
    # promoted so fast that the whole heap is walked again and again.
    gc.set_threshold(20_000)
    # Only now, so that a start that fails says one thing.
    for warning in warnings:
        log.warning(warning)
    log.info(
        "serving",
        address=server.address,
        **{"metrics_address": server.metrics_address} if server.metrics_address else {},
        store=store.traits.name,
        tls=settings.tls is not None,
    )
    await told_to_stop.wait()
    log.info("stopping")
    await server.stop()
    if not store.traits.durable:
        await _report_losses(store)
    log.info("stopped")


def _allow_many_connections() -> None:
    """A shell's usual limit of 1,024 open files is far under --max-watches."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _listen_for_signals(grace: int) -> asyncio.Event:
    """Not through the loop, so that the grace holds even if the loop is stuck writing the log."""
    loop, told_to_stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a further Ctrl-C does not wait
        last_resort = threading.Timer(grace / SECOND, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()
        loop.call_soon_threadsafe(told_to_stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return told_to_stop


async def _report_losses(store: Store) -> None:
    games = await store.count(index.listing(pb.GAME_STATE_PLAYING))
    results = await store.count(index.UNPOSTED)
    if games or results:
        log.warning("the memory store is lost", running_games=games, unposted_results=results)
