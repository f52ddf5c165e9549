import asyncio
import hmac
import json

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from jwt.algorithms import ECAlgorithm, RSAAlgorithm
from jwt.utils import base64url_encode

from liarsdice_server.auth.jwks import ASK_EVERY, REFRESH_EVERY
from liarsdice_server.config.settings import Issuer
from tests.platform.calls import JWT_SECRET, KEY, listing, login
from tests.support.ports import free_port
from tests.support.server import PATIENCE, until

OURS = {"iss": "https://login.example.com/", "aud": "dice"}
OLD, NEW = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))


@pytest.fixture(scope="module")
def rsa_key():
    return rsa.generate_private_key(65537, 2048)


def jwk(key, kid, **more):
    algorithm = RSAAlgorithm if isinstance(key, rsa.RSAPrivateKey) else ECAlgorithm
    return algorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": kid} | more


def publish(site, *entries):
    site.body = json.dumps({"keys": entries}).encode()


def token(key, kid, **claims):
    algorithm = "RS256" if isinstance(key, rsa.RSAPrivateKey) else "ES256"
    return login(key=key, algorithm=algorithm, kid=kid, **OURS | claims)


@pytest.fixture
def start(site, start_rig):
    publish(site, jwk(OLD, "old"))
    usual = {"jwks_url": site.url, "name": OURS["iss"], "audience": "dice"}
    usual["timeout"] = PATIENCE * 1000
    return lambda **more: start_rig(api_keys=(KEY,), issuer=Issuer(**usual | more))


async def test_rs256_and_es256_are_taken_among_keys_of_no_use(site, start, rsa_key):
    useless = ["text", {"kty": "EC", "x": 1}, {"kty": "oct", "k": "YQ"}, jwk(OLD, ["a"])]
    publish(site, *useless, jwk(rsa_key, "r"), jwk(OLD, "e"), jwk(NEW, "locks", use="enc"))
    rig = await start()
    for good in token(rsa_key, "r"), token(OLD, "e"), token(OLD, None):
        assert await listing(rig, good) == "OK"
    assert len(site.visits) == 1
    for bad in (
        token(NEW, "e"),
        token(NEW, "locks"),
        token(OLD, "r"),
        token(OLD, "e", aud="chess"),
        token(OLD, "e", iss="https://other.example.com/"),
    ):
        assert await listing(rig, bad) == "BAD_CREDENTIAL"


async def test_a_short_rsa_key_signs_nobody_in(site, start):
    short = rsa.generate_private_key(65537, 1024)
    publish(site, jwk(short, "short"))
    with pytest.warns(UserWarning):
        weak = token(short, "short")
    assert await listing(await start(), weak) == "BAD_CREDENTIAL"


@pytest.mark.parametrize("secret", [b"", JWT_SECRET.encode()])
async def test_a_published_key_is_never_taken_for_a_shared_secret(site, start, rsa_key, secret):
    shared = {"kty": "oct", "kid": "r", "alg": "HS256", "k": base64url_encode(b"k" * 32).decode()}
    publish(site, jwk(rsa_key, "r"), shared)
    rig = await start(secret=secret)
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    text = login(kid="r", **OURS).rpartition(".")[0]
    for public in rsa_key.public_key().public_bytes(*form), b"k" * 32, b"":
        signature = base64url_encode(hmac.digest(public, text.encode(), "sha256")).decode()
        assert await listing(rig, f"{text}.{signature}") == "BAD_CREDENTIAL"
    assert await listing(rig, token(rsa_key, "r")) == "OK"
    assert await listing(rig, login(**OURS)) == ("OK" if secret else "BAD_CREDENTIAL")


async def test_a_new_key_works_at_once_and_a_withdrawn_one_stops(site, start):
    rig, old, new = await start(), token(OLD, "old"), token(NEW, "new")
    assert await listing(rig, old) == "OK"
    await rig.advance(ASK_EVERY / 1000)
    publish(site, jwk(OLD, "old"), jwk(NEW, "new"))
    assert await listing(rig, new) == await listing(rig, old) == "OK"

    async def old_is_refused():
        return await listing(rig, old) == "BAD_CREDENTIAL"

    publish(site, jwk(NEW, "new"))
    await rig.advance(REFRESH_EVERY / 1000)
    await until(old_is_refused)
    assert await listing(rig, new) == "OK"


async def test_a_key_that_is_replaced_under_the_same_id_stops_too(site, start):
    rig, old, new = await start(), token(OLD, "old"), token(NEW, "old")
    assert await listing(rig, old) == "OK"

    async def new_is_taken():
        return await listing(rig, new) == "OK"

    publish(site, jwk(NEW, "old"))
    await rig.advance(REFRESH_EVERY / 1000)
    await until(new_is_taken)
    assert await listing(rig, old) == "BAD_CREDENTIAL"


async def test_unknown_key_ids_cause_one_fetch_in_five_seconds(site, start):
    rig = await start()
    assert await listing(rig, token(OLD, "old")) == "OK"
    for fetches in 2, 3:
        await rig.advance(ASK_EVERY / 1000)
        for wave in range(2):
            calls = (listing(rig, token(NEW, f"{fetches}.{wave}.{n}")) for n in range(20))
            assert set(await asyncio.gather(*calls)) == {"BAD_CREDENTIAL"}
        assert len(site.visits) == fetches


async def test_a_hanging_provider_holds_up_only_those_who_need_it(site, start):
    rig = await start()
    assert await listing(rig, token(OLD, "old")) == "OK"
    await rig.advance(ASK_EVERY / 1000)
    site.answering.clear()
    quitter = asyncio.create_task(listing(rig, token(NEW, "new")))
    await until(lambda: len(site.visits) == 2)
    waiter = asyncio.create_task(listing(rig, token(NEW, "new")))
    quitter.cancel()
    assert await listing(rig, token(OLD, "old", sub="bob")) == await listing(rig, KEY) == "OK"
    publish(site, jwk(NEW, "new"))
    site.answering.set()
    assert await waiter == "OK"


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (500, b"", "HTTP 500"),
        (302, b"", "HTTP 302"),
        (None, b"", "Error"),
        (200, b"<html>", "not a JWK set"),
        (200, b'{"keys": 1}', "not a JWK set"),
        (200, b" " * (2 << 20), "over 1 MiB"),
    ],
    ids=range(6),
)
async def test_with_no_key_logins_wait_for_the_provider(site, start, logged, status, body, cause):
    good, site.status, site.body = site.body, status, body
    rig = await start()
    for _ in range(5):
        assert await listing(rig, token(OLD, "old")) == "STORE_UNAVAILABLE"
    assert len(site.visits) <= 2
    assert cause in logged[0]["cause"]
    site.status, site.body = 200, good
    await rig.advance(ASK_EVERY / 1000)
    assert await listing(rig, token(OLD, "old")) == "OK"


async def test_known_keys_outlast_an_outage(site, start, logged):
    rig = await start()
    assert await listing(rig, token(OLD, "old")) == "OK"
    site.status = 503
    await rig.advance(REFRESH_EVERY / 1000)
    await until(lambda: any(line.get("cause") == "HTTP 503" for line in logged))
    assert await listing(rig, token(OLD, "old", sub="bob")) == "OK"
    assert await listing(rig, token(NEW, "new")) == "STORE_UNAVAILABLE"


async def test_a_provider_that_never_answers_or_is_not_there(site, start):
    site.answering.clear()
    for more in {"timeout": 50}, {"jwks_url": f"http://127.0.0.1:{free_port()}"}:
        assert await listing(await start(**more), token(OLD, "old")) == "STORE_UNAVAILABLE"
