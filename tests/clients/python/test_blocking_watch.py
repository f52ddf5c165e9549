"""The blocking client's watches: their threads, their idle timeout and Ctrl-C."""

import asyncio
import math
import signal
import sys
import threading
from dataclasses import replace

import psutil
import pytest

from liarsdice import BlockingClient
from liarsdice import v1 as pb
from tests.clients.python.fake_server import SILENCE, fake_server
from tests.clients.python.helpers import TEST_RETRY, open_watches, two_seats
from tests.support.waiting import until

IDLE_TIMEOUT = 0.1


def update(revision):
    return pb.WatchGameResponse(view=pb.GameView(revision=revision))


@pytest.fixture
def new_threads():
    """Collects the threads that start during the test, except for those of `to_thread`."""
    threads = []

    def record(*_):
        sys.setprofile(None)
        if not threading.current_thread().name.startswith("asyncio"):
            threads.append(threading.current_thread())

    previous = threading.getprofile()
    threading.setprofile(record)
    yield threads
    threading.setprofile(previous)


@pytest.mark.parametrize("heartbeat_timeout", [300, math.inf])
async def test_a_watch_does_not_start_a_thread_per_message(new_threads, heartbeat_timeout):
    updates = [update(revision) for revision in range(1, 201)]
    retry = replace(TEST_RETRY, heartbeat_timeout=heartbeat_timeout)
    async with fake_server(updates) as server:
        with BlockingClient(server.address, retry=retry) as client:
            assert await asyncio.to_thread(list, client.game("g", "t").watch()) == updates
    assert len(new_threads) < 10  # gRPC starts a few of its own.


@pytest.mark.parametrize("ending", ["game ends", "generator closed", "dropped", "client closed"])
async def test_no_thread_outlives_its_watch(server, client, new_threads, ending):
    ann, bob = await two_seats(client)
    # The timeout is far away, so only the end of the call can stop the watchdog.
    retry = replace(TEST_RETRY, heartbeat_timeout=86_400)
    with BlockingClient(server.address, retry=retry) as blocking:
        watch = blocking.game(ann.game_id, ann.credential).watch()
        await asyncio.to_thread(watch.__next__)
        await until(lambda: any("watchdog" in thread.name for thread in new_threads))
        match ending:
            case "game ends":
                await bob.leave()
                await asyncio.to_thread(list, watch)
            case "generator closed":
                watch.close()
            case "dropped":
                del watch
            case "client closed":
                blocking.close()
        await until(lambda: not any(t.is_alive() for t in new_threads if "watchdog" in t.name))
        await until(lambda: open_watches(server) == 0)


async def test_a_watch_that_goes_idle_after_a_message_reconnects():
    retry = replace(TEST_RETRY, heartbeat_timeout=IDLE_TIMEOUT)
    async with fake_server([update(1), SILENCE], [update(2)]) as server:
        with BlockingClient(server.address, retry=retry) as client:
            updates = await asyncio.to_thread(list, client.game("g", "t").watch())
    assert updates[-1] == update(2)


async def test_a_slow_reader_does_not_trigger_the_idle_timeout(server, client):
    ann, _ = await two_seats(client)
    retry = replace(TEST_RETRY, heartbeat_timeout=IDLE_TIMEOUT)

    async def stream_stays_open():
        watch = blocking.game(ann.game_id, ann.credential).watch()
        await asyncio.to_thread(next, watch)
        await asyncio.sleep(5 * IDLE_TIMEOUT)
        return open_watches(server) > 0

    with BlockingClient(server.address, retry=retry) as blocking:
        # On a slow machine the first message can race the timeout, so this may take several tries.
        await until(stream_stays_open)


INTERRUPTED_WATCH = """
import signal, sys, threading
from liarsdice import BlockingClient, Retry

signal.signal(signal.SIGINT, signal.default_int_handler)
client = BlockingClient(sys.argv[1], retry=Retry(heartbeat_timeout=86_400))
try:
    for update in client.game("g", "t").watch():
        print("watching", flush=True)
except KeyboardInterrupt:
    for thread in threading.enumerate():
        if "watchdog" in thread.name:
            thread.join()
    print("interrupted")
"""


async def test_ctrl_c_interrupts_a_watch_and_stops_its_thread():
    async with fake_server([update(1), SILENCE]) as server:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-c", INTERRUPTED_WATCH, server.address, stdout=asyncio.subprocess.PIPE
        )
        assert await process.stdout.readline() == b"watching\n"
        # Wait for the read to block. CPython's Condition.wait can fail if interrupted on entry.
        await until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        process.send_signal(signal.SIGINT)
        output, _ = await process.communicate()
    assert (process.returncode, output) == (0, b"interrupted\n")
