import hmac
import json

import jwt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jwt.utils import base64url_encode

from liarsdice import v1 as pb
from liarsdice_server.auth.jwt import Issuer, JwtVerifier
from liarsdice_server.tables.permissions import BadCredential, Login
from tests.platform.calls import JWT_SECRET, listing, login, outcome
from tests.support.clock import ManualClock
from tests.support.server import bearer

SHARED = Issuer(secret=JWT_SECRET.encode())
STRICT = Issuer(secret=JWT_SECRET.encode(), name="us", audience="dice")
NOW = 2_000_000_000


def verifier(issuer=SHARED):
    clock = ManualClock()
    clock.set(NOW * 1000)
    return JwtVerifier(issuer, clock)


def fresh_jwt(*args, **claims):
    return login(*args, **{"exp": NOW + 60} | claims)


def signed(payload):
    """For claims that PyJWT would not encode."""
    return jwt.api_jws.encode(payload.encode(), JWT_SECRET)


@pytest.mark.parametrize(
    ("issuer", "claims"),
    [
        (SHARED, {}),
        (SHARED, {"aud": "anybody", "iss": "whoever", "jti": 7}),
        (SHARED, {"nbf": NOW + 30, "iat": NOW + 30}),
        (SHARED, {"sub": "é" * 128}),
        (STRICT, {"iss": "us", "aud": "dice"}),
        (STRICT, {"iss": "us", "aud": ["chess", "dice"]}),
    ],
)
async def test_a_good_jwt_identifies_its_subject_until_it_expires(issuer, claims):
    found = await verifier(issuer).check(fresh_jwt(**claims))
    assert found == Login(claims.get("sub", "ann"), (NOW + 60) * 1000)


BAD = {
    "no exp": fresh_jwt(exp=None),
    "no sub": fresh_jwt(None),
    "expired": fresh_jwt(exp=NOW),
    "not valid yet": fresh_jwt(nbf=NOW + 31),
    "sub of 1 to 128": fresh_jwt("a" * 129),
    "sub of 1": fresh_jwt(""),
    "needs a sub of": signed(f'{{"sub": "\\ud800", "exp": {NOW + 60}}}'),
    "sub that is text": fresh_jwt(17),
    "exp in seconds since": fresh_jwt(exp=NOW * 1000),
    "exp in seconds": fresh_jwt(exp=str(NOW + 60)),
    "needs an exp": signed('{"sub": "ann", "exp": NaN}'),
    "wrong signature": fresh_jwt(key=JWT_SECRET[::-1]),
    "signed with HS256": fresh_jwt(key=None, algorithm="none"),
    "must be signed with": fresh_jwt(algorithm="HS512"),
    "malformed": signed("[]"),
    "is malformed": "abc.def.ghi",
}


@pytest.mark.parametrize("cause", BAD)
async def test_a_bad_jwt_is_refused_with_its_cause(cause):
    assert cause in (await verifier().check(BAD[cause])).problem


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"aud": "dice"}, "no iss"),
        ({"iss": "us"}, "no aud"),
        ({"iss": "u", "aud": "dice"}, "another issuer"),
        ({"iss": "us", "aud": "dic"}, "another audience"),
    ],
)
async def test_the_issuer_and_audience_are_checked_when_set(claims, cause):
    assert cause in (await verifier(STRICT).check(fresh_jwt(**claims))).problem


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "HS256", "us"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


@settings(max_examples=150)
@given(
    st.dictionaries(st.sampled_from(["alg", "kid", "crit", "b64", "typ"]), JSON, max_size=2),
    st.dictionaries(st.sampled_from(["sub", "exp", "nbf", "iat", "aud", "iss"]), JSON, max_size=2),
)
async def test_odd_headers_and_claims_under_a_good_signature_do_not_raise(header, claims):
    good = {"sub": "ann", "exp": NOW + 60, "iss": "us", "aud": "dice"}
    parts = [json.dumps(part).encode() for part in ({"alg": "HS256"} | header, good | claims)]
    text = b".".join(map(base64url_encode, parts))
    signature = base64url_encode(hmac.digest(JWT_SECRET.encode(), text, "sha256"))
    found = await verifier(STRICT).check(f"{text.decode()}.{signature.decode()}")
    assert isinstance(found, BadCredential) or (found.player_id and found.expires_at > NOW * 1000)


async def test_a_signature_is_checked_once_and_the_cache_is_bounded(monkeypatch):
    checked, decode = [], jwt.decode
    monkeypatch.setattr("liarsdice_server.auth.jwt.MAX_CACHED", 2)
    monkeypatch.setattr(jwt, "decode", lambda *a, **k: checked.append(a[0]) or decode(*a, **k))
    check, (ann, bob, cy) = verifier().check, map(fresh_jwt, ("ann", "bob", "cy"))
    for token in ann, ann, bob, ann, cy, ann, bob:
        assert isinstance(await check(token), Login)
    assert checked == [ann, bob, cy, bob]


async def test_expiry_ends_open_streams_and_a_new_jwt_works(start_server):
    server = await start_server(issuer=SHARED)
    short_lived = login(exp=server.clock.now() // 1000 + 10)
    lobby = pb.CreateGameRequest(seats=[pb.Player()], open_seats=1)
    created = await server.stub.CreateGame(lobby, metadata=bearer(short_lived))
    watching = pb.WatchGameRequest(game_id=created.view.game_id)
    watch = server.stub.WatchGame(watching, metadata=bearer(short_lived))
    stream = server.stub.Multiplex(metadata=bearer(short_lived))

    async def send_watch(**fields):
        await stream.write(pb.MultiplexRequest(commands=[pb.Command(watch=watching, **fields)]))
        return (await stream.read()).updates[0]

    assert (await watch.read()).view.you.seat == (await send_watch(id=1)).watch.view.you.seat == 1
    await server.advance(9.999)
    assert await listing(server, short_lived) == "OK"
    await server.advance(0.001)
    assert await outcome(watch.read()) == "BAD_CREDENTIAL"
    assert (await stream.read()).updates[0].error.reason == "BAD_CREDENTIAL"
    assert (
        (await send_watch(id=2)).error.reason
        == await listing(server, short_lived)
        == "BAD_CREDENTIAL"
    )
    assert (await send_watch(id=3, token=login())).watch.view.you.seat == 1
    stream.cancel()


async def test_an_expired_jwt_cannot_probe_invite_codes(start_server):
    server = await start_server(issuer=SHARED)
    joining = pb.JoinGameRequest(invite_code="22222222")
    made = server.stub.JoinGame(joining, metadata=bearer(login(exp=1)))
    assert await outcome(made) == "BAD_CREDENTIAL"
