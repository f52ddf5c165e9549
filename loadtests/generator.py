"""The process that plays the games of one locust process's users.

It is apart from locust because grpc.aio cannot run where gevent has patched threads, and so that
locust's own work never passes for the server's delay. Both ways, a line of JSON is a message:
in come the settings, then `[number, scenario]` to play and `[number, ""]` to stop; out go reports.
"""

import asyncio
import gc
import json
import os
import signal
import sys
import traceback
from itertools import cycle
from pathlib import Path
from random import random
from time import perf_counter
from typing import Any

import grpc
import uvloop

from liarsdice.tls import Tls
from loadtests.connections import OPTIONS, Line, MultiplexLine
from loadtests.scenarios import Club
from loadtests.stats import Fault, Ledger

_REPORT_EVERY = 0.25


class Players:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._games: dict[int, asyncio.Task[None]] = {}
        self._ended: list[tuple[int, str]] = []

    def obey(self, number: int, scenario: str) -> None:
        if scenario:
            self._games[number] = asyncio.create_task(self._play(number, scenario))
        elif game := self._games.pop(number, None):
            game.cancel()

    async def report(self) -> None:
        ledger = self._club.ledger
        while True:
            due = perf_counter() + _REPORT_EVERY
            await asyncio.sleep(_REPORT_EVERY)
            ledger.note("generator", "own delay", max(perf_counter() - due, 0))
            _say(entries=ledger.collect(), ended=self._ended)
            self._ended = []

    async def _play(self, number: int, scenario: str) -> None:
        # Locust starts each second's users all at once.
        await asyncio.sleep(random())
        failure = ""
        try:
            await getattr(self._club, scenario)()
        except Fault as fault:
            failure = str(fault)
        except Exception as error:
            traceback.print_exc()
            failure = f"the generator failed: {error!r}"
        self._ended.append((number, failure))
        self._games.pop(number, None)


def collect_only_young_garbage() -> None:
    """A full collection over thousands of watches would pass for the server's delay."""
    gc.freeze()
    gc.set_threshold(2000, 5, 1 << 30)


def _club(settings: dict[str, Any]) -> Club:
    ca, cert, key = (settings[name] or None for name in ("server_ca", "client_cert", "client_key"))
    tls = Tls(ca=ca, cert=cert, key=key)
    credentials = tls.credentials() if settings["tls"] or tls != Tls() else None
    ledger, kind = Ledger(), MultiplexLine if settings["multiplex"] else Line

    def channel() -> grpc.aio.Channel:
        if credentials:
            return grpc.aio.secure_channel(settings["host"], credentials, OPTIONS)
        return grpc.aio.insecure_channel(settings["host"], OPTIONS)

    lines = [kind(channel(), ledger) for _ in range(settings["connections"])]
    think = settings["think_min"], settings["think_max"]
    return Club(cycle(lines), ledger, think, settings["stall"], _api_key())


def _api_key() -> str:
    """As the server reads it. Of several, the first."""
    file = os.environ.get("LIARSDICE_API_KEY_FILE")
    text = Path(file).read_text("utf-8-sig") if file else os.environ.get("LIARSDICE_API_KEY", "")
    return next(iter(text.replace(",", " ").split()), "")


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


async def _main() -> None:
    orders = asyncio.StreamReader()
    loop = asyncio.get_running_loop()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(orders), sys.stdin)
    try:
        players = Players(_club(json.loads(await orders.readline())))
    except (OSError, ValueError) as error:
        _say(problem=str(error))
        return
    _say(problem="")
    collect_only_young_garbage()
    reports = asyncio.create_task(players.report())
    async for order in orders:
        players.obey(*json.loads(order))
    reports.cancel()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for locust, which then ends this
    uvloop.run(_main())
