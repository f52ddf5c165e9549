"""A server that runs out of file descriptors says so, and recovers."""

import socket

import psutil
import pytest

from liarsdice import v1 as pb
from tests.platform.calls import KEY, WEBHOOK_SECRET, channel_to, end_a_game, fetch
from tests.support.processes import serving
from tests.support.server import bearer
from tests.support.valkey import Valkey
from tests.support.waiting import WAIT_LIMIT, until

OUT_OF_FILES = "out of file descriptors, so new connections fail"


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux has prlimit")
async def test_running_out_is_logged_once_and_every_part_recovers(tmp_path, web_server):
    secrets = {"LIARSDICE_API_KEY": KEY, "LIARSDICE_WEBHOOK_SECRET": WEBHOOK_SECRET}
    with Valkey(tmp_path) as valkey:
        flags = ["--http-listen", "127.0.0.1:0", "--webhook-url", web_server.url]
        flags += ["--store", valkey.url, "--store-timeout", "2s"]
        with serving(tmp_path, *flags, env=secrets) as server:
            process = psutil.Process(server.pid)
            limits = process.rlimit(psutil.RLIMIT_NOFILE)
            async with channel_to(server.address) as channel:
                await channel.channel_ready()
                process.rlimit(psutil.RLIMIT_NOFILE, (3, limits[1]))
                for address in server.address, server.http_address:
                    port = int(address.rpartition(":")[2])
                    socket.create_connection(("127.0.0.1", port), WAIT_LIMIT).close()
                await end_a_game(pb.GameServiceStub(channel))
                await until(lambda: server.log_lines("result not posted"))
                valkey.cli("CLIENT", "KILL", "TYPE", "normal")
                await until(lambda: server.log_lines("the store is unavailable"))
                await until(lambda: server.log_lines(OUT_OF_FILES))

            process.rlimit(psutil.RLIMIT_NOFILE, limits)
            await until(lambda: web_server.requests)
            async with channel_to(server.address) as channel:
                await channel.channel_ready()
                await pb.GameServiceStub(channel).ListGames(
                    pb.ListGamesRequest(), metadata=bearer(KEY)
                )
            assert (await fetch(server.http_address, "/openapi.json")).status_code == 200
            (line,) = server.log_lines(OUT_OF_FILES)
            assert line["limit"] == 3
            assert "ulimit" in line["advice"]
