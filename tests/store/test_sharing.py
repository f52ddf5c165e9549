"""Two stores on one Valkey, or on one cluster."""

import asyncio
import dataclasses

import glide
import pytest

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.store.codec import FORMAT
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.tables.ids import PARTITIONS
from liarsdice_server.tables.index import listing
from liarsdice_server.tables.state import Delivery
from tests.store.samples import (
    NEVER,
    NOW,
    RecordingListener,
    add,
    changed,
    ended,
    new_table,
    opened,
)
from tests.support.waiting import until


@pytest.fixture(params=["valkey_server", "cluster_servers"])
def servers(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def location(servers):
    return servers.location()


@pytest.fixture
def listeners():
    return RecordingListener(), RecordingListener()


@pytest.fixture
async def stores(location, listeners):
    async with opened(location, listeners[0]) as here, opened(location, listeners[1]) as there:
        yield here, there


def run_command(servers, command, key, *words):
    node = next(node for node in getattr(servers, "nodes", [servers]) if node.keys(key))
    return node.cli(command, key, *words)


async def test_a_replica_is_notified_only_of_others_changes_to_games_that_it_watches(
    stores, listeners
):
    here, there = stores
    watched, unwatched, dropped = [await add(here, new_table(5)) for _ in range(3)]
    for table in (watched, watched, dropped):
        await here.subscribe(table.game_id)
    here.unsubscribe(dropped.game_id)
    own = changed(watched)
    assert await here.commit(watched, own, ())
    for table in (unwatched, dropped, own):
        assert await there.commit(table, changed(table), ())
    assert await there.delete(changed(own))
    await until(lambda: (watched.game_id, 0) in listeners[0].changes)
    assert listeners[0].changes == [(watched.game_id, own.version + 1), (watched.game_id, 0)]


async def test_an_ended_watch_is_removed_from_the_game_and_can_start_again(
    servers, location, stores, listeners
):
    here, there = stores
    table = await add(here, new_table())
    key = Keys(location.prefix).of(table.game_id).game(table.game_id)
    await here.subscribe(table.game_id)
    assert run_command(servers, "HGET", key, "watchers")
    here.unsubscribe(table.game_id)
    await until(lambda: not run_command(servers, "HGET", key, "watchers"))
    await here.subscribe(table.game_id)
    assert await there.commit(table, changed(table), ())
    await until(lambda: listeners[0].changes == [(table.game_id, table.version + 1)])


async def test_thousands_of_calls_and_watches_at_once(stores, listeners):
    here, there = stores
    tables = [new_table(n % PARTITIONS) for n in range(1500)]
    await asyncio.gather(*(add(here, table) for table in tables))
    await asyncio.gather(*(here.subscribe(table.game_id) for table in tables))
    assert await asyncio.gather(*(there.load(table.game_id) for table in tables)) == tables
    assert all(await asyncio.gather(*(there.commit(t, changed(t), ()) for t in tables)))
    await until(lambda: len(listeners[0].changes) >= len(tables))
    assert sorted(listeners[0].changes) == sorted((t.game_id, t.version + 1) for t in tables)


async def test_a_count_eventually_includes_the_other_replicas_writes(stores):
    here, there = stores
    assert await here.count(listing()) == 0
    await add(here, new_table(1))
    await add(there, new_table(1))

    async def both_show():
        return await here.count(listing()) == 2

    await until(both_show)


async def test_the_sweep_finds_running_games_ahead_of_any_backlog_of_webhooks(stores):
    here, there = stores
    backlog = [ended(new_table(), delivery=Delivery(1, NOW), due_at=NOW - 999) for _ in range(100)]
    await asyncio.gather(*(add(here, table) for table in backlog))
    turns = [await add(here, new_table(n, due_at=NOW - 1)) for n in (0, 63)]
    await add(here, new_table(due_at=NOW))
    found = await there.overdue(NOW)
    assert found[:2] == [table.game_id for table in turns]
    assert set() < set(found[2:]) < {table.game_id for table in backlog}


async def test_a_game_is_due_once_and_at_the_time_of_its_last_commit(stores):
    here, there = stores
    table = await add(here, new_table(due_at=NOW))
    later = changed(table, due_at=NOW + 5)
    assert await here.commit(table, later, ())
    assert await there.overdue(NOW + 5) == []
    assert await here.commit(later, ended(later), ())
    assert await there.overdue(NOW + 6) == [table.game_id]


async def test_no_key_outlives_its_game(servers, location, stores):
    here, there = stores
    tables = []
    for partition in range(0, PARTITIONS, 7):
        lobby = new_table(partition, open_seats=1, pool="pool:a", idempotency={"first:a": b"r"})
        playing = changed(lobby, state=pb.GAME_STATE_PLAYING)
        history = [lobby, playing, ended(playing, delivery=Delivery(0, NOW))][: partition % 3 + 1]
        for before, after in zip([None, *history], history, strict=False):
            assert await here.commit(before, after, (b"event",))
        await there.subscribe(lobby.game_id)
        tables.append(history[-1])
    assert servers.keys(location.prefix)
    for table in tables:
        assert await there.delete(table)
        await here.subscribe(table.game_id)
    assert servers.keys(location.prefix) == []


async def test_a_game_deleted_manually_does_not_block_its_pool(servers, location, stores):
    here, _ = stores
    lost = await add(here, new_table(open_seats=1, pool="pool:a"))
    run_command(servers, "DEL", Keys(location.prefix).of(lost.game_id).game(lost.game_id))
    assert await here.find(0, "pool:a") is None
    replacement = await add(here, new_table(open_seats=1, pool="pool:a"))
    assert await here.find(0, "pool:a") == replacement


async def test_a_table_that_a_failover_rolled_back_is_stale_whatever_its_version(stores):
    first = await add(stores[0], new_table())
    rolled_back, stored = changed(first, acted_at=NOW + 1), changed(first, acted_at=NOW + 2)
    assert await stores[1].commit(first, stored, ())
    assert not await stores[0].commit(rolled_back, changed(rolled_back), ())


async def test_prefixes_are_isolated(location, stores):
    table = await add(stores[0], new_table())
    async with opened(dataclasses.replace(location, prefix=f"{location.prefix}:x")) as other:
        assert await other.load(table.game_id) is None
        assert await other.count(listing()) == 0
        await add(other, table)
        assert await other.delete(table)
    assert await stores[0].load(table.game_id) == table


async def test_a_commit_that_is_sent_twice_applies_once_and_succeeds(
    stores, listeners, monkeypatch
):
    here, there = stores
    table = await add(here, new_table(), (b"1",))
    mine = changed(table)

    for kind in (glide.GlideClient, glide.GlideClusterClient):

        async def send_twice(client, *arguments, send=kind.invoke_script):
            monkeypatch.undo()
            await send(client, *arguments)
            assert await there.commit(mine, changed(mine), (b"3",))
            return await send(client, *arguments)

        monkeypatch.setattr(kind, "invoke_script", send_twice)
    assert await here.commit(table, mine, (b"2",))
    assert await here.events(table.game_id, 0, 10) == [b"1", b"2", b"3"]
    assert len(listeners[0].commits) == 2


@pytest.mark.parametrize(
    ("record", "message"),
    [(f"{chr(FORMAT + 1)}new", f"format {FORMAT + 1}.*upgrade"), (f"{chr(FORMAT)}x", "damaged")],
    ids=["later format", "damaged"],
)
async def test_a_record_that_cannot_be_read_is_refused_unchanged_and_skipped_by_the_sweep(
    servers, location, stores, record, message
):
    here, there = stores
    unreadable = [await add(here, new_table(due_at=NOW - 1)) for _ in range(17)]
    ordinary = await add(here, new_table(due_at=NOW))
    keys = [Keys(location.prefix).of(t.game_id).game(t.game_id) for t in unreadable]
    for table, key in zip(unreadable, keys, strict=True):
        run_command(servers, "HSET", key, "record", record)
        with pytest.raises(Refusal, match=message) as refused:
            await here.load(table.game_id)
        assert refused.value.reason == Reason.STORE_UNAVAILABLE
    for _ in range(2):
        assert await here.overdue(NEVER) == [ordinary.game_id]
    assert here.available
    assert run_command(servers, "HGET", keys[0], "record") == record
    assert set(await there.overdue(NEVER)) & {table.game_id for table in unreadable}
