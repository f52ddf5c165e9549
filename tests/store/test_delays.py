"""A late event loop, a late task or a failed check is not an outage, and holds up nobody else."""

import asyncio

import pytest
from structlog.testing import capture_logs

from liarsdice_server.store.valkey.client import Client
from liarsdice_server.tables.index import listing
from tests.store.samples import RecordingListener, add, changed, new_table, opened
from tests.support.valkey import Valkey
from tests.support.waiting import until


@pytest.mark.parametrize("servers", ["valkey_server", "cluster_servers"])
async def test_a_commit_is_reported_and_counted_while_its_caller_waits_its_turn(request, servers):
    listener, location = RecordingListener(), request.getfixturevalue(servers).location()
    async with opened(location, listener) as store:
        assert await store.count(listing()) == 0
        table = new_table()
        caller = store.commit(None, table, (b"1",))
        caller.send(None)  # its first step, and no more
        await until(lambda: listener.commits)
        assert await store.count(listing()) == 1
        assert await store.commit(table, changed(table), ())
        with pytest.raises(StopIteration) as returned:
            caller.send(None)
        assert returned.value.value is True


async def test_a_loop_that_stalls_during_a_check_is_no_outage(valkey_server, monkeypatch):
    listener, connections, stalled = RecordingListener(), Client.connections, []

    loop = asyncio.get_running_loop()
    time = loop.time

    async def stall_once(client):
        reply = asyncio.ensure_future(connections(client))
        await asyncio.sleep(0)  # it is sent
        if client.glide.config.client_name == "liarsdice-notices":
            stalled.append(client)
            if len(stalled) == 1:
                # Longer than a whole check may take.
                monkeypatch.setattr(loop, "time", lambda: time() + 60)
        return await reply

    async with opened(valkey_server.location(timeout=10), listener) as store:
        table = await add(store, new_table())
        monkeypatch.setattr(Client, "connections", stall_once)

        async def checked_again():
            assert await store.load(table.game_id) == table
            return len(stalled) > 2

        await until(checked_again)
    assert listener.reconnections == 0


async def test_an_outage_is_still_noticed_after_a_check_raises(tmp_path, monkeypatch):
    connections, faults = Client.connections, []

    async def raise_once(client):
        if client.glide.config.client_name == "liarsdice" and not faults:
            faults.append(client)
            raise KeyError("id")
        return await connections(client)

    with Valkey(tmp_path) as server, capture_logs() as logged:
        async with opened(server.location()) as store:
            monkeypatch.setattr(Client, "connections", raise_once)
            await until(lambda: faults)
            server.stop()
            await until(lambda: not store.available)
    assert [line["task"] for line in logged if "task" in line] == ["store connection"]
