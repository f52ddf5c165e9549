"""Socket and TLS checks, for the failures that glide reports late or only as a timeout."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from liarsdice_server.store.location import Location

_TLS_RECORD_TYPES = (b"\x15", b"\x16")  # alert and handshake


async def check_tcp(location: Location) -> None:
    """Raises OSError unless the port accepts a connection."""
    async with _connect(location):
        pass


async def is_refused(location: Location) -> bool:
    try:
        async with asyncio.timeout(1):
            await check_tcp(location)
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return False


async def check_tls(location: Location, ca_certs: bytes | None, timeout: float) -> None:
    """Raises OSError unless a TLS handshake succeeds. A plaintext Valkey never answers one."""
    context = ssl.create_default_context(cadata=ca_certs.decode() if ca_certs else None)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # no stricter than glide
    async with _connect(location, ssl=context, ssl_handshake_timeout=timeout):
        pass


async def answers_client_hello(location: Location) -> bool:
    """Whether the server replies in TLS. Unlike `check_tls`, this ends on a plaintext Valkey.

    False is not proof: a proxy may drop the reply when it sees the end of our input.
    """
    client_hello = ssl.MemoryBIO()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with suppress(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), client_hello, False, location.host).do_handshake()
    return (await _exchange(location, client_hello.read())).startswith(_TLS_RECORD_TYPES)


async def read_banner(location: Location) -> str:
    """What the server sends to a client that sends nothing."""
    return (await _exchange(location, b"")).decode(errors="replace").strip()


async def _exchange(location: Location, request: bytes) -> bytes:
    """Returns the start of the reply. Ending our input makes a server close rather than wait."""
    async with _connect(location) as (reader, writer):
        # The server may have closed first, which uvloop reports as a RuntimeError.
        with suppress(OSError, RuntimeError):
            writer.write(request)
            writer.write_eof()
        try:
            return await reader.read(200)
        except ConnectionError:
            return b""


@asynccontextmanager
async def _connect(
    location: Location, **options: Any
) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    reader, writer = await asyncio.open_connection(location.host, location.port, **options)
    try:
        yield reader, writer
    finally:
        writer.transport.abort()
