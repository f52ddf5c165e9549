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

from loadtests.errors import GameFailure
from loadtests.processes import ROOT


class GeneratorClient:
    def __init__(self, environment: Environment, settings: dict[str, Any]) -> None:
        """Raises ValueError if the players cannot use the settings."""
        self._fire_request = environment.events.request.fire
        self._game_ids = count()
        self._games: dict[int, AsyncResult[str]] = {}
        self._write_lock = Semaphore()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "loadtests.generator"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
        )
        assert self._process.stdin and self._process.stdout
        self._commands, self._reports = self._process.stdin, self._process.stdout
        self._send(settings)
        answer = self._reports.readline()
        if problem := json.loads(answer)["problem"] if answer else "the players did not start":
            self._process.wait()
            raise ValueError(problem)
        self._reader = gevent.spawn(self._read_reports)

    def play(self, scenario: str) -> bool:
        """Whether the game went well. If the user is stopped first, so is the game."""
        game_id = next(self._game_ids)
        ended = self._games[game_id] = AsyncResult()
        try:
            self._send([game_id, scenario])
            self._record("game", scenario, None, failure := ended.get())
            return not failure
        finally:
            del self._games[game_id]
            if not ended.ready():
                self._send([game_id, ""])

    def close(self) -> None:
        self._reader.kill()
        self._process.kill()
        self._process.wait()

    def _send(self, message: object) -> None:
        with self._write_lock:
            if self._process.poll() is None:
                self._commands.write(json.dumps(message).encode() + b"\n")
                self._commands.flush()

    def _read_reports(self) -> None:
        for line in self._reports:
            report = json.loads(line)
            for sample in report["entries"]:
                self._record(*sample)
            for game_id, failure in report["ended"]:
                if game_id in self._games:
                    self._games[game_id].set(failure)
        self._record("generator", "exit", None, "the players' process died")

    def _record(self, kind: str, name: str, milliseconds: float | None, error: str) -> None:
        self._fire_request(
            request_type=kind,
            name=name,
            response_time=milliseconds,
            response_length=0,
            exception=GameFailure(error) if error else None,
        )
