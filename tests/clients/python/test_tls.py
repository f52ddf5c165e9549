import asyncio
from dataclasses import replace
from pathlib import Path

import grpc
import pytest

from liarsdice import BlockingClient, Client, LiarsDiceError, Tls
from liarsdice import v1 as pb
from tests.clients.python.fake_server import fake_server
from tests.clients.python.helpers import TEST_RETRY
from tests.interop.environment import self_signed

DONE = pb.CallLiarResponse(view=pb.GameView(revision=9))


async def test_mutual_tls_works_and_each_misconfiguration_fails(tmp_path, connect):
    ca, server_key = map(Path, self_signed(tmp_path, "server"))
    cert, key = map(Path, self_signed(tmp_path, "client"))
    credentials = grpc.ssl_server_credentials(
        [(server_key.read_bytes(), ca.read_bytes())], cert.read_bytes(), require_client_auth=True
    )
    for file in (ca, cert, key):  # as saved on Windows
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    mutual = Tls(ca=ca, cert=cert, key=str(key))
    async with fake_server(DONE, credentials=credentials) as server:
        client = await connect(server.address, tls=mutual)
        assert await client.game("g").call_liar(turn_number=1) == DONE
        with BlockingClient(server.address, tls=mutual, retry=TEST_RETRY) as blocking:
            assert await asyncio.to_thread(blocking.game("g").call_liar, turn_number=1) == DONE

        for wrong in (False, Tls(ca=ca), Tls(cert=cert, key=key), replace(mutual, ca=cert)):
            client = await connect(server.address, tls=wrong, retry=replace(TEST_RETRY, attempts=1))
            with pytest.raises(LiarsDiceError):
                await client.game("wrong").call_liar(turn_number=1)
    assert {request.game_id for request in server.requests} == {"g"}


async def test_bad_files_are_rejected_before_any_call(tmp_path, server):
    notes = tmp_path / "notes.txt"
    notes.write_text("hello")
    with pytest.raises(ValueError, match=r"notes\.txt is not a PEM"):
        Client(server.address, tls=Tls(ca=notes))
    with pytest.raises(ValueError, match="both"):
        Client(server.address, tls=Tls(cert=notes))
