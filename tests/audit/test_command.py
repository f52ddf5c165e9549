"""`liarsdice verify`, on files and against a real server."""

import asyncio
import json
import subprocess
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from liarsdice import Client, Retry
from liarsdice import v1 as pb
from liarsdice_server.audit import record_as_json
from liarsdice_server.cli.main import make_app
from tests.support.processes import LIARSDICE, clean_environment
from tests.support.session import eventful_game
from tests.support.waiting import WAIT_LIMIT

KEY = "k" * 32
app = make_app(["verify"])


def run(*arguments, stdin=None, credential=None, credential_file=None):
    env = {"LIARSDICE_CREDENTIAL": credential, "LIARSDICE_CREDENTIAL_FILE": credential_file}
    arguments = ["verify", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, input=stdin, env=env, catch_exceptions=False)


def assert_fails(result, status, cause):
    assert (result.exit_code, result.stdout) == (status, "")
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert line.isprintable()
    assert len(line) < 600


@pytest.fixture
def record():
    return eventful_game().record()


def test_a_record_is_verified_from_a_file(record, tmp_path):
    path = tmp_path / "my game.json"
    path.write_text(record_as_json(record))
    view = record.view
    result = run(path)
    assert result.exit_code == 0
    assert result.stdout.startswith(f"OK: game {view.game_id} matches")
    assert f"seat {view.winner_seat} won" in result.stdout
    assert "if that is the commitment that was shown then" in result.stdout
    noted = run(path, "--commitment", f" {view.fairness.commitment.upper()}\n")
    assert noted.stdout.endswith("The dice were fixed before play.\n")
    assert_fails(run(path, "--commitment", "0" * 64), 1, "MISMATCH: the commitment that you noted")


def test_a_record_is_read_from_standard_input(record):
    assert run("-", stdin=record_as_json(record).encode("utf-16")).exit_code == 0


def test_text_in_a_record_cannot_inject_terminal_escapes(record):
    record.view.labels["\x1b[2J\nOK"] = "\u202e" + "x" * 5000
    assert_fails(run("-", stdin=record_as_json(record)), 1, "MISMATCH: view.labels.")
    record.view.labels.pop("\x1b[2J\nOK")
    record.view.game_id = record.events[0].game_created.game_id = "\x1b[2J"
    result = run("-", stdin=record_as_json(record))
    assert (result.exit_code, "\x1b" in result.stdout) == (0, False)


def test_unverifiable_input_gets_a_one_line_error(tmp_path):
    assert_fails(run(), 2, "give a record's file")
    assert_fails(run(tmp_path / "none.json"), 2, "none.json: No such file")
    assert_fails(run(tmp_path), 2, "Is a directory")
    assert_fails(run("-", stdin="hello"), 2, "not JSON at line 1")
    assert_fails(run("-", "--commitment", ""), 2, "64 hex digits")
    assert_fails(run("-", "--save", tmp_path / "copy.json"), 2, "need --server")


async def test_a_game_is_fetched_from_a_server_and_verified(start_server, tmp_path):
    server = await start_server(api_keys=(KEY,))

    async def verify_on_server(*arguments, **credentials):
        # Use a subprocess, because this process's output also contains the server's log.
        variables = {f"LIARSDICE_{name.upper()}": value for name, value in credentials.items()}
        done = await asyncio.to_thread(
            subprocess.run,
            [LIARSDICE, "verify", "--server", server.address, *arguments],
            env=clean_environment(**variables),
            capture_output=True,
            text=True,
        )
        return SimpleNamespace(exit_code=done.returncode, stdout=done.stdout, stderr=done.stderr)

    seats = [pb.Player(), *[pb.Player(bot_level=pb.BOT_LEVEL_EASY)] * 19]
    timing = pb.Timing(bot_delay={"nanos": 1_000_000}, reveal_pause={})
    async with Client(server.address, credential=KEY, retry=Retry(timeout=WAIT_LIMIT)) as client:
        rules = pb.Rules(starting_dice=10)
        game = await client.create_game(seats, rules=rules, timing=timing, seed="s")
        token, saved = game.seat_tokens[1], tmp_path / "game.json"
        assert_fails(await verify_on_server("--save", saved, credential=token), 2, "has not ended")
        assert not saved.exists()
        await game.seat(1).leave()
        await server.advance(600)

    result = await verify_on_server("--save", saved, credential=token)
    assert result.exit_code == 0
    assert "creator chose the seed" in result.stdout
    saved_record = json.loads(saved.read_text())
    assert len(saved_record["events"]) > 500  # more than a page
    assert "you" not in saved_record["view"]
    assert run(saved).stdout == result.stdout

    secret = tmp_path / "token.txt"
    secret.write_text(f"{KEY}\r\n", encoding="utf-16")
    assert (
        await verify_on_server(game.game_id, credential_file=str(secret))
    ).stdout == result.stdout

    assert_fails(
        await verify_on_server("--save", saved, credential=token), 2, "game.json: File exists"
    )
    remote = ("--server", server.address)  # these are refused before any call
    assert_fails(run(*remote, game.game_id), 2, "LIARSDICE_CREDENTIAL")
    assert_fails(run(*remote, credential=token, credential_file=str(secret)), 2, "not both")
    assert_fails(run(*remote, credential=KEY), 2, "give the game's id")
    wrong = await verify_on_server(game.game_id, credential="not-the-key")
    assert_fails(wrong, 2, "liarsdice verify: ")
    assert "not-the-key" not in wrong.stderr
