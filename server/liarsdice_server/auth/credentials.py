"""From a credential to a caller."""

from hashlib import sha256
from hmac import compare_digest

from liarsdice_server.auth.jwt import JwtVerifier, looks_like_jwt
from liarsdice_server.config.settings import Settings
from liarsdice_server.tables.permissions import Caller, Guest, Platform, TokenHolder, Unknown
from liarsdice_server.tables.tokens import read_token


class Credentials:
    def __init__(self, settings: Settings, logins: JwtVerifier | None) -> None:
        self._logins = logins
        self._keys = [sha256(key.encode()).digest() for key in settings.api_keys]
        self._nobody: Caller = Guest(may_label=settings.is_open)
        if not (settings.is_open or settings.allow_guests):
            self._nobody = Unknown("this server takes no guests; send 'authorization: Bearer ...'")

    async def from_header(self, authorization: str | None) -> Caller:
        if authorization is None:
            return self._nobody
        scheme, _, credential = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            return Unknown("the authorization header must read 'Bearer <credential>'")
        return await self.identify(credential.strip())

    async def identify(self, credential: str) -> Caller:
        if claimed := read_token(credential):
            return TokenHolder(credential, *claimed)
        # Digests, so that the time taken says nothing of a key's length either.
        digest = sha256(credential.encode(errors="replace")).digest()
        if sum(compare_digest(digest, key) for key in self._keys):
            return Platform()
        if self._logins and looks_like_jwt(credential):
            return await self._logins.check(credential)
        return Unknown("this is no token, key or login that the server knows")
