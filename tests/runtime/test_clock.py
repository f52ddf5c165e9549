"""The real clock: what it reports, and a real process that is stopped or has its clock set."""

import asyncio
import signal
import time

import pytest

from liarsdice import Client, Retry
from liarsdice import v1 as pb
from liarsdice_server.runtime.clock import Clock
from tests.support.processes import serving
from tests.support.waiting import WAIT_LIMIT, until

NOON = 1_800_000_000_000
# The system's clock is not a test's to set, so the server reads it with an offset from a file.
SETTABLE_CLOCK = """
import pathlib, time
real, offset = time.time_ns, pathlib.Path(__file__).with_name("offset")
time.time_ns = lambda: real() + int(offset.read_text()) * 10**9
"""


class Machine:
    """The system's two clocks, in milliseconds."""

    def __init__(self):
        self.wall, self.monotonic, self.jumps = NOON, 0, []

    def run(self, duration):
        self.wall += duration
        self.monotonic += duration

    def note_jump(self, before, now):
        self.jumps.append((before - NOON, now - NOON))


@pytest.fixture
def machine():
    return Machine()


@pytest.fixture
async def clock(machine, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: machine.wall * 10**6)
    monkeypatch.setattr(time, "monotonic_ns", lambda: machine.monotonic * 10**6)
    clock = Clock()
    reporting = asyncio.create_task(clock.report_jumps(machine.note_jump))
    await asyncio.sleep(0)
    yield clock
    reporting.cancel()


async def test_a_stall_is_reported_once_and_a_slight_delay_is_not(machine, clock):
    for duration in (100, 300, 8000, 100):
        machine.run(duration)
        assert clock.check() == machine.wall
    assert machine.jumps == [(400, 8400)]


@pytest.mark.parametrize("step", [7_200_000, -300_000])
async def test_a_step_or_a_suspension_is_followed_only_as_it_is_reported(machine, clock, step):
    machine.run(200)
    clock.check()
    machine.wall += step
    assert clock.now() == NOON + 200
    await until(lambda: machine.jumps)
    assert (clock.now(), machine.jumps) == (machine.wall, [(200, 200 + step)])


async def test_some_time_counts_between_stalls_that_follow_each_other(machine, clock):
    for _ in range(3):
        machine.run(500)
        clock.check()
    assert machine.jumps == [(0, 500), (600, 1000), (1100, 1500)]


async def timed_game(client, limit):
    timing = pb.Timing(
        turn_limit={"seconds": limit}, reveal_pause={}, on_timeout=pb.ON_TIMEOUT_FORFEIT
    )
    return (await client.create_game([pb.Player()] * 2, timing=timing)).spectator()


async def test_a_stopped_process_gives_the_time_back_and_then_times_out(tmp_path):
    with serving(tmp_path) as server:
        async with Client(server.address, retry=Retry(timeout=WAIT_LIMIT)) as client:
            game = await timed_game(client, 1)
            server.process.send_signal(signal.SIGSTOP)
            stopped_at = time.time()
            await asyncio.sleep(1.5)
            stopped_for = time.time() - stopped_at
            server.process.send_signal(signal.SIGCONT)
            events = [event async for up in game.watch(after_revision=0) for event in up.events]
    began, ended = (event.time.ToMilliseconds() / 1000 for event in (events[0], events[-1]))
    assert events[-1].actor == pb.ACTOR_TIMEOUT
    # A slow machine may have used up the turn before the stop. 0.2 s allows for a stall next to it.
    assert ended <= stopped_at + 0.2 or ended - began >= 1 + stopped_for - 0.2


async def test_a_process_follows_its_wall_clock_and_moves_deadlines_with_it(tmp_path):
    def set_clock(seconds):
        (tmp_path / "next").write_text(str(seconds))
        (tmp_path / "next").replace(tmp_path / "offset")

    set_clock(0)
    (tmp_path / "sitecustomize.py").write_text(SETTABLE_CLOCK)
    with serving(tmp_path, env={"PYTHONPATH": str(tmp_path)}) as server:
        async with Client(server.address, retry=Retry(timeout=WAIT_LIMIT)) as client:
            game = await timed_game(client, 1000)
            for offset in (7200, -3600):
                set_clock(offset)

                async def has_moved(offset=offset):
                    deadline = (await game.get()).turn.deadline.ToSeconds()
                    return abs(deadline - (time.time() + offset + 1000)) < WAIT_LIMIT

                await until(has_moved)
                assert 1000 - WAIT_LIMIT < game.seconds_left() <= 1000
