"""Asks a server who it is over a connection of our own, before glide connects.

glide reports most mistakes as a timeout, or as whichever of two errors came first. Here each
verdict rests on an answer, so a failed start gets the same advice however slow the machine is.
"""

import asyncio
import os
import re
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from liarsdice_server.store.interface import CannotOpen
from liarsdice_server.store.location import Location

log = structlog.get_logger()

# A start can afford to wait longer than a player can.
_TIMEOUTS_AT_START = 15
_LONGEST_CA_FILE = 2**22
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


def startup_timeout(location: Location) -> float:
    return location.timeout * _TIMEOUTS_AT_START


def read_ca_file(location: Location) -> bytes | None:
    """The certificates in --store-ca, without whatever else an editor or a tool put there."""
    if location.ca is None:
        return None
    try:
        with location.ca.open("rb") as file:
            # Dropping zero bytes reads UTF-16 too, which is how PowerShell saves.
            text = file.read(_LONGEST_CA_FILE).replace(b"\0", b"")
        lines = [
            line.strip() for found in _CERTIFICATE.findall(text) for line in found.splitlines()
        ]
        ca_certs = b"".join(line + b"\n" for line in lines if line)
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=ca_certs.decode())
    except (ssl.SSLError, ValueError):
        raise CannotOpen(f"--store-ca {location.ca} must hold certificates in PEM form") from None
    except OSError as error:
        raise CannotOpen(f"cannot read --store-ca {location.ca}: {error.strerror}") from None
    return ca_certs


async def check_server(location: Location, ca_certs: bytes | None) -> None:
    """Raises CannotOpen unless the server is of the kind that was named, and lets us in."""
    try:
        async with asyncio.timeout(startup_timeout(location)):
            await _check_transport(location)
            facts = await _facts(location, ca_certs)
    except TimeoutError:
        raise _cannot(location, "did not answer in time; is the address right?") from None
    except ssl.SSLCertVerificationError as error:
        raise _cannot(
            location,
            f"has a certificate that is not trusted ({error.verify_message}); "
            "check the host name, and give its authority in --store-ca",
        ) from None
    except (ssl.SSLError, ConnectionResetError, BrokenPipeError, EOFError):
        raise _cannot(
            location, "hung up; is it Valkey, and does it let clients in without a certificate?"
        ) from None
    except (socket.gaierror, UnicodeError):
        raise _cannot(location, "cannot be reached: its host name is not known") from None
    except OSError as error:
        why = os.strerror(error.errno).lower() if error.errno else "no address of it accepts"
        raise _cannot(location, f"cannot be reached ({why}); is it running?") from None
    _judge(location, facts)


async def is_refused(location: Location) -> bool:
    try:
        async with asyncio.timeout(1), _line(location, None):
            return False
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)


class _Line:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def ask(self, *words: str) -> str:
        """The reply with its type's mark: + for a word, - for an error, $ for a text."""
        raw = [word.encode() for word in words]
        self._writer.write(b"*%d\r\n" % len(raw))
        self._writer.writelines(b"$%d\r\n%b\r\n" % (len(word), word) for word in raw)
        mark = await self._reader.readexactly(1)
        if mark not in b"+-$":
            raise EOFError
        try:
            rest = await self._reader.readuntil(b"\r\n")
            if mark == b"$":
                rest = await self._reader.readexactly(int(rest) + 2)
        except (asyncio.LimitOverrunError, ValueError):
            raise EOFError from None
        return (mark + rest).decode(errors="replace").strip()


@asynccontextmanager
async def _line(location: Location, tls: ssl.SSLContext | None) -> AsyncIterator[_Line]:
    reader, writer = await asyncio.open_connection(
        location.host,
        location.port,
        ssl=tls,
        ssl_handshake_timeout=startup_timeout(location) * 2 if tls else None,
    )
    try:
        yield _Line(reader, writer)
    finally:
        writer.transport.abort()


async def _check_transport(location: Location) -> None:
    """In the clear, because a plain server leaves a TLS handshake unanswered."""
    async with _line(location, None) as line:
        try:
            await line.ask("PING")
            plain = True
        except (EOFError, ConnectionError):
            plain = False
    if plain and location.tls:
        raise _cannot(location, "does not speak TLS; leave out --store-tls and --store-ca")
    if not plain and not location.tls:
        raise _cannot(location, "did not answer as Valkey does; if it speaks TLS, add --store-tls")


async def _facts(location: Location, ca_certs: bytes | None) -> dict[str, str]:
    tls = None
    if location.tls:
        tls = ssl.create_default_context(cadata=ca_certs.decode() if ca_certs else None)
        tls.verify_flags &= ~ssl.VERIFY_X509_STRICT  # no stricter than glide
    async with _line(location, tls) as line:
        if location.password:
            user = [location.username] if location.username else []
            _check(location, await line.ask("AUTH", *user, location.password))
        while True:
            reply = await line.ask("INFO", "memory", "persistence", "replication", "cluster")
            _check(location, reply)
            facts = dict(row.partition(":")[::2] for row in reply.splitlines())
            if facts.get("loading") != "1":
                return facts
            await asyncio.sleep(0.2)


def _check(location: Location, reply: str) -> None:
    if reply.startswith("-NOAUTH"):
        raise _cannot(location, "wants a password; set LIARSDICE_STORE_PASSWORD")
    if reply.startswith("-WRONGPASS"):
        raise _cannot(
            location, "refused the password; check LIARSDICE_STORE_PASSWORD and --store-user"
        )
    if reply.startswith("-ERR AUTH"):
        raise _cannot(location, "has no password; unset LIARSDICE_STORE_PASSWORD")
    if reply.startswith("-ERR unknown command"):  # its text goes on to quote the arguments
        raise _cannot(location, "lacks the command AUTH or INFO")
    if reply.startswith("-"):
        raise _cannot(location, f"said {reply[1:200]!r}")


def _judge(location: Location, facts: dict[str, str]) -> None:
    is_cluster = facts.get("cluster_enabled") == "1"
    if is_cluster and not location.cluster:
        raise _cannot(
            location, f"is a node of a cluster; write valkey+cluster://{location.address}"
        )
    if location.cluster and not is_cluster:
        raise _cannot(location, f"is not a cluster; write valkey://{location.address}")
    if facts.get("role") == "slave" and not is_cluster:
        raise _cannot(location, "is a read-only copy; give the address of its primary")
    if facts.get("aof_enabled") == "0":
        log.warning(
            "the store is not durable", advice="set appendonly yes, or a restart loses games"
        )
    if facts.get("maxmemory_policy", "").startswith("allkeys"):
        log.warning("the store may evict games", advice="set maxmemory-policy noeviction")


def _cannot(location: Location, why: str) -> CannotOpen:
    return CannotOpen(f"Valkey at {location.address} {why}")
