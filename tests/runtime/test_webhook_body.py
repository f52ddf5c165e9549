import asyncio
import json
from itertools import pairwise

import pytest
from google.protobuf.json_format import MessageToDict

from liarsdice import v1 as pb
from liarsdice_server.runtime import webhook_body
from liarsdice_server.runtime.webhook_body import Bodies
from liarsdice_server.runtime.webhooks import WebhookTarget
from liarsdice_server.tables.encoding.views import public_view
from tests.support.games import NO_PAUSES, create
from tests.support.waiting import WAIT_LIMIT
from tests.support.web_server import WebServer


@pytest.fixture
def converted(monkeypatch):
    """The revision of each event that was converted to JSON."""
    revisions = []

    def convert(message):
        if isinstance(message, pb.Event):
            revisions.append(message.revision)
        return MessageToDict(message)

    monkeypatch.setattr(webhook_body, "MessageToDict", convert)
    return revisions


async def long_game(server):
    bots = [pb.Player(display_name="é", bot_level=pb.BOT_LEVEL_EASY)] * 12
    game = await create(server, bots, timing=pb.Timing(**NO_PAUSES))
    await server.settle()
    table = await server.store.load(game.id)
    assert table.ending
    assert table.revision > 300
    return table


async def text_of(body):
    return b"".join([part async for part in body])


async def in_one_piece(store, table):
    view = MessageToDict(pb.GameView.FromString(public_view(table)))
    log = await store.events(table.game_id, 0, table.revision)
    data = {"view": view, "events": [MessageToDict(pb.Event.FromString(event)) for event in log]}
    return json.dumps({"type": "game.ended", "timestamp": view["endTime"], "data": data}).encode()


async def test_each_event_is_converted_once_and_a_retry_shows_a_rematch(start_server, converted):
    async with WebServer() as receiver:
        receiver.status = 503
        server = await start_server(webhook=WebhookTarget(receiver.url, b"s", WAIT_LIMIT * 1000))
        game = await create(server)
        await game.leave(1)
        for attempt in range(3):
            await server.jump(10)
            await server.app.webhooks.idle()
            table = await server.store.load(game.id)
            assert receiver.requests[-1].body == await in_one_piece(server.store, table)
            if attempt == 1:
                await game.call(2, pb.RematchRequest)
    assert b"rematchOpened" in receiver.requests[2].body
    assert converted == list(range(1, table.revision + 1))


async def test_a_turn_of_the_loop_converts_a_few_events_however_many_bodies_are_built(
    server, converted
):
    tables = [await long_game(server) for _ in range(4)]
    bodies = Bodies(server.store)
    building = asyncio.gather(*map(bodies.build, tables))
    progress = [0]
    while not building.done():
        await asyncio.sleep(0)
        progress.append(len(converted))
    assert max(later - earlier for earlier, later in pairwise(progress)) <= 30
    for table, body in zip(tables, building.result(), strict=True):
        text = await text_of(body)
        assert (text, body.length) == (await in_one_piece(server.store, table), len(text))


async def test_the_cache_drops_the_body_that_was_used_longest_ago(start_server, converted):
    server = await start_server()
    tables = []
    for _ in range(10):
        game = await create(server)
        await game.leave(1)
        tables.append(await server.store.load(game.id))
    bodies = Bodies(server.store, cache_bytes=3000)
    for table in tables:
        await bodies.build(table)
    converted.clear()
    await bodies.build(tables[-1])
    assert converted == []
    await bodies.build(tables[0])
    assert len(converted) == tables[0].revision
