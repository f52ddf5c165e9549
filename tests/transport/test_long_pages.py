"""A long page is built and converted in steps, so that other calls run meanwhile."""

import asyncio
import json

import pytest

from liarsdice import v1 as pb
from liarsdice_server.service.call import Call
from liarsdice_server.service.pacing import BYTES_PER_STEP
from liarsdice_server.transport.json.codec import JSON
from liarsdice_server.transport.protobuf import PROTOBUF
from tests.support.games import KEY, create
from tests.transport.test_json_responses import ODD_TEXT, spelled_out

LABELS = {'"events":[': '"games":[', "odd": ODD_TEXT, **dict.fromkeys("abcdefgh", "x" * 256)}
VIEWS = [pb.GameView(revision=n, labels=LABELS) for n in range(40)]
EVENTS = [pb.Event(revision=n, game_created={"labels": LABELS}) for n in range(40)]


async def with_turns_for_others(work):
    """The result, and how often another task ran before it was ready."""
    task, turns = asyncio.ensure_future(work), 0
    while not task.done():
        await asyncio.sleep(0)
        turns += 1
    return task.result(), turns


@pytest.mark.parametrize(
    "page",
    [
        pb.ListGamesResponse(games=VIEWS, next_page_token="1.abc"),
        pb.ListEventsResponse(events=EVENTS),
        pb.PollGameResponse(events=EVENTS, view=VIEWS[0], server_time={"seconds": 1}),
    ],
    ids=lambda page: type(page).__name__,
)
async def test_a_long_page_becomes_the_same_json_in_steps(page):
    encoded = page.SerializeToString()
    text, turns = await with_turns_for_others(JSON.from_protobuf(type(page), encoded))
    assert json.loads(text) == spelled_out(page)
    assert turns >= len(encoded) // BYTES_PER_STEP > 3


async def test_a_long_list_of_games_is_built_in_steps(start_server):
    server = await start_server(api_keys=(KEY,))
    games = [await create(server, labels=LABELS, credential=KEY) for _ in range(40)]
    (method,) = (each for each in server.app.methods if each.name == "ListGames")
    listing = server.app.pipeline.run(method, Call(PROTOBUF, "", f"Bearer {KEY}"), b"")
    encoded, turns = await with_turns_for_others(listing)
    listed = pb.ListGamesResponse.FromString(encoded).games
    assert sorted(view.game_id for view in listed) == sorted(game.id for game in games)
    assert turns >= len(encoded) // BYTES_PER_STEP > 3
