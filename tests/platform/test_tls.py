import ssl

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519

from liarsdice import Client, LiarsDiceError, Retry, Tls
from liarsdice_server.config.certificates import read_certificates
from liarsdice_server.runtime.http_client import Endpoint, RequestFailed
from liarsdice_server.tables import index
from tests.platform.certificates import issue
from tests.support.waiting import WAIT_LIMIT
from tests.support.web_server import WebServer


@pytest.fixture
def authority(tmp_path):
    return issue(tmp_path, "authority")


async def create_game(server, tls, attempts=10):
    retry = Retry(attempts=attempts, timeout=WAIT_LIMIT)
    async with Client(server.address, tls=tls, retry=retry) as client:
        await client.create_game(open_seats=2)


async def check_only_last_connects(server, *refused, last):
    for tls in refused:
        with pytest.raises(LiarsDiceError):
            await create_game(server, tls, attempts=1)
    await create_game(server, last)
    assert await server.store.count(index.listing()) == 1


async def test_tls_with_files_as_windows_saves_them(start_server, tmp_path, authority):
    leaf = issue(tmp_path, "server", authority)
    chain = "Bag Attributes\n" + leaf.cert.read_text() + authority.cert.read_text()
    leaf.cert.write_text(chain, encoding="utf-8-sig", newline="\r\n")
    leaf.key.write_text(leaf.key.read_text(), encoding="utf-16", newline="\r\n")
    server = await start_server(tls=read_certificates(leaf.cert, leaf.key, None))
    other_ca = Tls(ca=issue(tmp_path, "stranger").cert)
    await check_only_last_connects(server, False, other_ca, last=Tls(ca=authority.cert))


async def test_mutual_tls_accepts_only_the_cas_clients(start_server, tmp_path, authority):
    leaf, ours = (issue(tmp_path, name, authority) for name in ("server", "ours"))
    theirs = issue(tmp_path, "theirs", issue(tmp_path, "stranger"))
    server = await start_server(tls=read_certificates(leaf.cert, leaf.key, authority.cert))
    await check_only_last_connects(
        server,
        Tls(ca=authority.cert),
        Tls(ca=authority.cert, cert=theirs.cert, key=theirs.key),
        last=Tls(ca=authority.cert, cert=ours.cert, key=ours.key),
    )


def test_a_key_type_that_grpc_does_not_support_is_refused(tmp_path, authority):
    leaf = issue(tmp_path, "server", authority, private=ed25519.Ed25519PrivateKey.generate())
    with pytest.raises(ValueError, match="RSA or ECDSA"):
        read_certificates(leaf.cert, leaf.key, None)


async def test_the_servers_own_requests_check_certificates(tmp_path, authority, monkeypatch):
    theirs, context = (
        issue(tmp_path, "web_server", authority),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    context.load_cert_chain(theirs.cert, theirs.key)

    async def post(url, trusting):
        monkeypatch.setenv("SSL_CERT_FILE", str(trusting))
        endpoint = Endpoint(url, WAIT_LIMIT * 1000)
        try:
            async with endpoint.request("POST", {}, "result"):
                pass
        finally:
            await endpoint.close()

    async with WebServer(context) as web_server:
        for unusable in issue(tmp_path, "stranger").cert, tmp_path / "missing":
            with pytest.raises(RequestFailed):
                await post(web_server.url, unusable)
        await post(web_server.url, authority.cert)
    assert [request.body for request in web_server.requests] == [b"result"]
