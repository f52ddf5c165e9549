"""Valkey fails and then recovers."""

import asyncio
import time

import pytest

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.store.valkey.client import Client
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.tables.ids import PARTITIONS
from liarsdice_server.tables.index import listing
from tests.store.samples import (
    NEVER,
    RecordingListener,
    add,
    changed,
    new_table,
    notified_again,
    opened,
    retried,
)
from tests.support.valkey import SURVIVES_A_KILL, Cluster, Valkey
from tests.support.waiting import until


@pytest.fixture
def server(tmp_path):
    with Valkey(tmp_path, *SURVIVES_A_KILL) as server:
        yield server


async def assert_unavailable(call):
    with pytest.raises(Refusal) as refusal:
        await call
    assert refusal.value.reason == Reason.STORE_UNAVAILABLE


async def test_games_and_watches_survive_a_restart_from_the_append_only_file(server):
    listener, location = RecordingListener(), server.location()
    async with opened(location, listener) as store:
        table = await add(store, new_table(), (b"1",))
        await store.subscribe(table.game_id)
        server.stop()
        await until(lambda: not store.available)
        for call in (
            store.load(table.game_id),
            store.find(0, "key"),
            store.commit(table, changed(table), ()),
            store.delete(table),
            store.events(table.game_id, 0, 1),
            store.scan(listing(), "", 1),
            store.count(listing()),
            store.overdue(NEVER),
            store.subscribe(table.game_id),
        ):
            await assert_unavailable(call)
        server.start()
        await until(lambda: store.available and listener.reconnections)
        assert await retried(store.load, table.game_id) == table
        assert await retried(store.events, table.game_id, 0, 5) == [b"1"]
        await notified_again(location, listener, table)


async def test_a_crash_in_the_middle_of_a_check_is_noticed_before_the_timeout(server, monkeypatch):
    get_connections = Client.connections

    async def crash_after_answering(client):
        connections = await get_connections(client)
        if not any(connections.values()):  # the client for commands, which has no channels
            server.stop()
            time.sleep(0.3)  # glide holds commands only once it has seen the disconnect
        return connections

    async with opened(server.location(timeout=3600)) as store:
        monkeypatch.setattr(Client, "connections", crash_after_answering)
        await until(lambda: not store.available)


async def test_a_valkey_that_stops_answering_is_unavailable_until_it_answers(server):
    listener, table = RecordingListener(), new_table()
    async with opened(server.location(timeout=2), listener) as store:
        server.pause()
        await assert_unavailable(store.commit(None, table, (b"1",)))
        await until(lambda: not store.available)
        before = listener.reconnections
        server.resume()
        await until(lambda: store.available and listener.reconnections > before)
        await retried(store.commit, None, table, (b"1",))
        assert await retried(store.events, table.game_id, 0, 5) == [b"1"]


@pytest.mark.parametrize("kind", ["pubsub", "normal"])
async def test_a_cut_connection_is_reported_however_soon_it_reconnects(server, kind):
    listener, location = RecordingListener(), server.location()
    async with opened(location, listener) as store:
        table = await add(store, new_table())
        await store.subscribe(table.game_id)
        assert server.cli("CLIENT", "KILL", "TYPE", kind) != "0"
        await until(lambda: store.available and listener.reconnections)
        await notified_again(location, listener, table)


async def test_a_watch_that_a_failover_lost_is_registered_again(server):
    listener, location = RecordingListener(), server.location()
    async with opened(location, listener) as store:
        table = await add(store, new_table())
        await store.subscribe(table.game_id)
        server.cli("HDEL", Keys(location.prefix).of(table.game_id).game(table.game_id), "watchers")
        server.cli("CLIENT", "KILL", "TYPE", "normal")
        await notified_again(location, listener, table)


async def test_a_full_valkey_rejects_whole_commits_and_can_still_be_emptied(server):
    listener, location = RecordingListener(), server.location()
    async with opened(location, listener) as store:
        table = await add(store, new_table())
        server.cli("CONFIG", "SET", "maxmemory", 1)
        await assert_unavailable(store.commit(None, new_table(open_seats=1), (b"1",)))
        await until(lambda: not store.available)
        async with opened(location) as new_replica:
            assert not new_replica.available
            assert await new_replica.overdue(NEVER) == [table.game_id]
            assert await new_replica.delete(await new_replica.load(table.game_id))
        assert server.keys() == []
        server.cli("CONFIG", "SET", "maxmemory", 0)
        await until(lambda: store.available and listener.reconnections)
        await add(store, table)


async def test_a_valkey_that_turns_read_only_is_noticed_with_no_call_made(server, tmp_path):
    with Valkey(tmp_path / "primary") as primary:
        async with opened(server.location()) as store:
            server.cli("REPLICAOF", "127.0.0.1", primary.port)
            await until(lambda: not store.available)
            await assert_unavailable(store.commit(None, new_table(), ()))
            server.cli("REPLICAOF", "NO", "ONE")
            await until(lambda: store.available)
            assert await retried(store.commit, None, new_table(), ())


async def test_a_cluster_is_unavailable_while_a_node_is_down_and_loses_nothing(tmp_path):
    with Cluster(tmp_path, *SURVIVES_A_KILL) as cluster:
        listener, location = RecordingListener(), cluster.location()
        # Without a short timeout, glide would wait that long for the node.
        async with opened(cluster.location(prefix=location.prefix, timeout=2), listener) as store:
            tables = [new_table(partition) for partition in range(PARTITIONS)]
            for table in tables:
                await retried(store.commit, None, table, ())
                await retried(store.subscribe, table.game_id)
            node = cluster.nodes[1]
            table_on_node = next(table for table in tables if node.keys(f"*{table.game_id}"))
            node.stop()
            await until(lambda: not store.available)
            before = listener.reconnections
            node.start()
            await until(lambda: store.available and listener.reconnections > before)
            assert await asyncio.gather(*(retried(store.load, t.game_id) for t in tables)) == tables
            await notified_again(location, listener, table_on_node)


@pytest.mark.parametrize("fault", ["raises", "hangs"])
async def test_pub_sub_is_still_checked_after_a_check_goes_wrong(server, monkeypatch, fault):
    listener, location = RecordingListener(), server.location()
    connections, faults = Client.connections, []

    async def go_wrong_once(client):
        found = await connections(client)
        if any(found.values()) and not faults:  # only the pub/sub client has subscriptions
            faults.append(listener.reconnections)
            if fault == "raises":
                raise KeyError("id")
            await asyncio.Event().wait()
        return found

    async with opened(server.location(prefix=location.prefix, timeout=1), listener) as store:
        table = new_table()
        await retried(store.commit, None, table, ())
        await retried(store.subscribe, table.game_id)
        monkeypatch.setattr(Client, "connections", go_wrong_once)
        await until(lambda: faults and listener.reconnections > faults[0])
        await notified_again(location, listener, table)
