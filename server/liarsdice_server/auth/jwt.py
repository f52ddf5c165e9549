"""Verifies players' JWTs. No error message quotes any part of one."""

import re
from collections import OrderedDict
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import jwt
from jwt.types import Options

from liarsdice_server.auth.jwks import ALGORITHMS, Jwks
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.http_client import Endpoint
from liarsdice_server.tables import fields
from liarsdice_server.tables.permissions import BadCredential, Login
from liarsdice_server.tables.policy import SECOND

MAX_CACHED = 50_000
_MAX_LENGTH = 16_384
# A provider's clock may run ahead, and a new JWT must work at once.
_CLOCK_SKEW = 30 * SECOND
_MAX_SECONDS = 10**12
_SHAPE = re.compile(r"[\w=-]+\.[\w=-]+\.[\w=-]*", re.ASCII)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_PROBLEMS: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "has a wrong signature",
    jwt.InvalidIssuerError: "is from another issuer",
    jwt.InvalidAudienceError: "is for another audience",
    jwt.InvalidKeyError: "was signed with a key that is too weak",
    jwt.exceptions.InvalidSubjectError: "needs a sub that is text",
}


@dataclass(frozen=True, kw_only=True)
class Issuer:
    """Who signs players' JWTs: with a shared secret, with published keys, or with both."""

    secret: bytes = field(default=b"", repr=False)
    jwks_url: str | None = None
    name: str | None = None
    audience: str | None = None
    timeout: int = 5 * SECOND  # for the whole of one fetch of the keys


class _Invalid(Exception):
    """Completes the sentence "the JWT ..."."""


def looks_like_jwt(credential: str) -> bool:
    return len(credential) <= _MAX_LENGTH and bool(_SHAPE.fullmatch(credential))


class JwtVerifier:
    def __init__(self, issuer: Issuer, clock: Clock) -> None:
        self._issuer = issuer
        self._clock = clock
        # Verifying costs more than a move, and every Multiplex command may carry a JWT.
        self._verified: OrderedDict[bytes, Login] = OrderedDict()
        self._jwks = None
        if issuer.jwks_url:
            endpoint = Endpoint(issuer.jwks_url, issuer.timeout)
            self._jwks = Jwks(endpoint, clock, self._verified.clear)
        self._options: Options = {
            "require": ["exp", "sub"],
            "enforce_minimum_key_length": True,
            # With no audience configured, this would refuse every JWT that has one.
            "verify_aud": issuer.audience is not None,
            # Times are checked here, by the clock that also ends open streams.
            "verify_exp": False,
            "verify_nbf": False,
            "verify_iat": False,
            "verify_jti": False,
        }

    def start(self) -> None:
        if self._jwks:
            self._jwks.refresh()

    async def stop(self) -> None:
        if self._jwks:
            await self._jwks.close()

    async def check(self, token: str) -> Login | BadCredential:
        digest = sha256(token.encode()).digest()
        if login := self._verified.get(digest):
            self._verified.move_to_end(digest)
        else:
            try:
                login = self._login(await self._claims(token))
            except _Invalid as problem:
                return BadCredential(f"the JWT {problem}")
            self._verified[digest] = login
            if len(self._verified) > MAX_CACHED:
                self._verified.popitem(last=False)
        if self._clock.now() >= login.expires_at:
            return BadCredential("the JWT has expired; get a new one")
        return login

    async def _claims(self, token: str) -> dict[str, Any]:
        try:
            key, algorithm = await self._key_for(jwt.get_unverified_header(token))
            return jwt.decode(
                token,
                key,
                algorithms=[algorithm],
                options=self._options,
                issuer=self._issuer.name,
                audience=self._issuer.audience,
            )
        except jwt.MissingRequiredClaimError as error:
            raise _Invalid(f"has no {error.claim}") from None
        except jwt.PyJWTError as error:
            raise _Invalid(_PROBLEMS.get(type(error), "is malformed")) from None

    async def _key_for(self, header: dict[str, Any]) -> tuple[jwt.PyJWK | bytes, str]:
        """The header only chooses among keys, each of which is tied to one algorithm."""
        algorithm = header.get("alg")
        if self._issuer.secret and algorithm == "HS256":
            return self._issuer.secret, "HS256"
        if self._jwks and algorithm in ALGORITHMS:
            if key := await self._jwks.find(algorithm, header.get("kid")):
                return key, key.algorithm_name
            raise _Invalid("names a key that its issuer does not publish")
        accepted = ("HS256",) * bool(self._issuer.secret) + ALGORITHMS * bool(self._jwks)
        raise _Invalid(f"must be signed with {' or '.join(accepted)}")

    def _login(self, claims: dict[str, Any]) -> Login:
        subject: str = claims["sub"]
        if not 0 < len(subject) <= fields.MAX_PLAYER_ID or _LONE_SURROGATE.search(subject):
            raise _Invalid(f"needs a sub of 1 to {fields.MAX_PLAYER_ID} characters")
        if "nbf" in claims and _time(claims, "nbf") > self._clock.now() + _CLOCK_SKEW:
            raise _Invalid("is not valid yet")
        return Login(subject, _time(claims, "exp"))


def _time(claims: dict[str, Any], name: str) -> int:
    seconds = claims[name]
    # The bounds also keep out NaN, and milliseconds sent by mistake, which would never expire.
    if type(seconds) not in (int, float) or not 0 <= seconds < _MAX_SECONDS:
        raise _Invalid(f"needs an {name} in seconds since 1970")
    return int(seconds * SECOND)
