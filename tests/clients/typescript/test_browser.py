import asyncio
import os

import pytest

from liarsdice_server.store.factory import make_store
from tests.clients.typescript.commands import node, run
from tests.deploy.stack import Stack
from tests.interop.toolchains import stop_process
from tests.support.ports import free_port
from tests.support.programs import require


@pytest.mark.parametrize("arguments", [[], ["--no-proxy"]], ids=["traefik", "direct"])
def test_make_web_serves_a_page_that_plays_in_chromium(tmp_path, arguments):
    command, chromium = node("test/browser.test.js"), require("chromium")
    with Stack(tmp_path, "web", *arguments, variables=[f"WEB_PORT={free_port()}"]) as stack:
        page = stack.wait_for(r"Open (http://\S+)\n")[1]
        assert stack.listening() == {"127.0.0.1"}
        assert ("traefik" in stack.pids()) == (not arguments)
        grpc_address = stack.wait_for(r"Ready for gRPC.*? on ([\d.]+:\d+)")[1]
        variables = {"CHROMIUM": chromium, "PAGE_URL": page, "GRPC_ADDRESS": grpc_address}
        run(command, env=os.environ | variables)
    assert stack.survivors() == []


async def test_the_page_starts_over_when_valkey_loses_moves(lossy_valkey, start_server):
    command, port = node("test/browser-rewind.test.js"), str(free_port())
    page = f"http://127.0.0.1:{port}"
    server = await start_server(store=make_store(lossy_valkey.location()), cors_origins=(page,))
    variables = {
        "CHROMIUM": require("chromium"),
        "PAGE_URL": page,
        "GRPC_ADDRESS": server.address,
        "VALKEY_CLI": require("valkey-cli"),
        "VALKEY_PORT": str(lossy_valkey.port),
    }
    serve = [*node("examples/web/serve.js"), port, f"http://{server.http_address}"]
    pages = await asyncio.create_subprocess_exec(*serve, stdout=asyncio.subprocess.PIPE)
    try:
        assert page.encode() in await pages.stdout.readline()
        await asyncio.to_thread(run, command, env=os.environ | variables)
    finally:
        await stop_process(pages)
