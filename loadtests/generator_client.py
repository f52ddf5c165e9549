"""Locust's end of the pipe to `loadtests.generator`."""

# gevent and locust's events have no types.
# mypy: disable-error-code="import-untyped, no-untyped-call"
import json
import subprocess
import sys
from itertools import count
from typing import Any

import gevent
from gevent.event import AsyncResult
from gevent.lock import Semaphore
from locust.env import Environment

from loadtests.processes import ROOT
from loadtests.stats import Fault


class Bridge:
    def __init__(self, environment: Environment, settings: dict[str, Any]) -> None:
        """Raises ValueError if the players cannot use the settings."""
        self._record = environment.events.request.fire
        self._numbers = count()
        self._games: dict[int, AsyncResult[str]] = {}
        self._writing = Semaphore()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "loadtests.generator"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._reports = self._process.stdin, self._process.stdout
        self._send(settings)
        answer = self._reports.readline()
        if problem := json.loads(answer)["problem"] if answer else "the players did not start":
            self._process.wait()
            raise ValueError(problem)
        self._listener = gevent.spawn(self._listen)

    def play(self, scenario: str) -> bool:
        """Whether the game went well. If the user is stopped first, so is the game."""
        number = next(self._numbers)
        ended = self._games[number] = AsyncResult()
        try:
            self._send([number, scenario])
            self._note("game", scenario, None, failure := ended.get())
            return not failure
        finally:
            del self._games[number]
            if not ended.ready():
                self._send([number, ""])

    def close(self) -> None:
        self._listener.kill()
        self._process.kill()
        self._process.wait()

    def _send(self, message: object) -> None:
        with self._writing:
            if self._process.poll() is None:
                self._orders.write(json.dumps(message).encode() + b"\n")
                self._orders.flush()

    def _listen(self) -> None:
        for line in self._reports:
            report = json.loads(line)
            for entry in report["entries"]:
                self._note(*entry)
            for number, failure in report["ended"]:
                if number in self._games:
                    self._games[number].set(failure)
        self._note("generator", "exit", None, "the players' process died")

    def _note(self, kind: str, name: str, milliseconds: float | None, error: str) -> None:
        self._record(
            request_type=kind,
            name=name,
            response_time=milliseconds,
            response_length=0,
            exception=Fault(error) if error else None,
        )
