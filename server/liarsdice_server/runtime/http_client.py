"""The HTTP requests that the server itself makes."""

import asyncio
import errno
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address

import httpx

from liarsdice_server.tables.policy import SECOND


class RequestFailed(Exception):
    """The message is safe to log: it has no part of the URL's path, query or password."""


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Endpoint:
    """One URL that the operator gave. Redirects are not followed."""

    def __init__(self, url: str, timeout: int) -> None:
        self._url = httpx.URL(url)
        self._timeout = timeout
        self._client: httpx.AsyncClient | None = None
        self._making_client = asyncio.Lock()

    @asynccontextmanager
    async def request(
        self, method: str, headers: dict[str, str], body: AsyncIterable[bytes] | None = None
    ) -> AsyncIterator[httpx.Response]:
        """Yields a 2xx response whose body is still unread, or raises RequestFailed."""
        client = await self._connect()
        try:
            # httpx's timeouts apply to each read, so a slow trickle would never reach them.
            async with (
                asyncio.timeout(self._timeout / SECOND),
                client.stream(method, self._url, content=body, headers=headers) as response,
            ):
                if not response.is_success:
                    raise RequestFailed(f"HTTP {response.status_code}")
                yield response
        except TimeoutError:
            raise RequestFailed("no answer in time") from None
        except httpx.ConnectError as error:
            raise RequestFailed(f"cannot connect: {error}") from None
        except (httpx.HTTPError, OSError) as error:
            raise RequestFailed(type(error).__name__) from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.aclose()

    async def _connect(self) -> httpx.AsyncClient:
        async with self._making_client:
            if self._client is None:
                try:
                    # In a thread, because it reads every root certificate.
                    self._client = await asyncio.to_thread(self._make_client)
                except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
                    if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
                        raise RequestFailed("out of file descriptors") from None
                    raise RequestFailed("SSL_CERT_FILE or a proxy variable is unusable") from None
        return self._client

    def _make_client(self) -> httpx.AsyncClient:
        # An explicit transport bypasses HTTP_PROXY, which would connect to its own loopback.
        direct = httpx.AsyncHTTPTransport() if is_loopback(self._url.host) else None
        return httpx.AsyncClient(
            transport=direct, timeout=None, headers={"user-agent": "liarsdice"}
        )
