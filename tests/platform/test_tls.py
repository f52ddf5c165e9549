import ssl

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519

from liarsdice import Client, LiarsDiceError, Retry, Tls
from liarsdice_server.config.certificates import read_certificates
from liarsdice_server.runtime.http_client import Endpoint, Unanswered
from liarsdice_server.tables import index
from tests.platform.certificates import issue
from tests.support.server import PATIENCE
from tests.support.web_server import Site


@pytest.fixture
def authority(tmp_path):
    return issue(tmp_path, "authority")


async def create_game(rig, tls, attempts=10):
    retry = Retry(attempts=attempts, timeout=PATIENCE)
    async with Client(rig.address, tls=tls, retry=retry) as client:
        await client.create_game(open_seats=2)


async def check_only_last_gets_in(rig, *refused, last):
    for tls in refused:
        with pytest.raises(LiarsDiceError):
            await create_game(rig, tls, attempts=1)
    await create_game(rig, last)
    assert await rig.store.count(index.listing()) == 1


async def test_tls_with_files_as_windows_saves_them(start_rig, tmp_path, authority):
    server = issue(tmp_path, "server", authority)
    chain = "Bag Attributes\n" + server.cert.read_text() + authority.cert.read_text()
    server.cert.write_text(chain, encoding="utf-8-sig", newline="\r\n")
    server.key.write_text(server.key.read_text(), encoding="utf-16", newline="\r\n")
    rig = await start_rig(tls=read_certificates(server.cert, server.key, None))
    wary = Tls(ca=issue(tmp_path, "stranger").cert)
    await check_only_last_gets_in(rig, False, wary, last=Tls(ca=authority.cert))


async def test_mutual_tls_takes_only_the_authoritys_clients(start_rig, tmp_path, authority):
    server, ours = (issue(tmp_path, name, authority) for name in ("server", "ours"))
    theirs = issue(tmp_path, "theirs", issue(tmp_path, "stranger"))
    rig = await start_rig(tls=read_certificates(server.cert, server.key, authority.cert))
    await check_only_last_gets_in(
        rig,
        Tls(ca=authority.cert),
        Tls(ca=authority.cert, cert=theirs.cert, key=theirs.key),
        last=Tls(ca=authority.cert, cert=ours.cert, key=ours.key),
    )


def test_a_key_that_grpc_cannot_shake_hands_with_is_refused(tmp_path, authority):
    server = issue(tmp_path, "server", authority, private=ed25519.Ed25519PrivateKey.generate())
    with pytest.raises(ValueError, match="RSA or ECDSA"):
        read_certificates(server.cert, server.key, None)


async def test_the_servers_own_requests_check_certificates(tmp_path, authority, monkeypatch):
    theirs, context = issue(tmp_path, "site", authority), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(theirs.cert, theirs.key)

    async def post(url, trusting):
        monkeypatch.setenv("SSL_CERT_FILE", str(trusting))
        endpoint = Endpoint(url, PATIENCE * 1000)
        try:
            async with endpoint.request("POST", {}, "result"):
                pass
        finally:
            await endpoint.close()

    async with Site(context) as site:
        for unfit in issue(tmp_path, "stranger").cert, tmp_path / "missing":
            with pytest.raises(Unanswered):
                await post(site.url, unfit)
        await post(site.url, authority.cert)
    assert [visit.body for visit in site.visits] == [b"result"]
