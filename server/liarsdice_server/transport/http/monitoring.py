"""/metrics, /ready and /live over HTTP.

They are served from the event loop and not from a thread, so a stuck loop fails its probes.
"""

import asyncio
from http import HTTPStatus

from liarsdice_server.runtime.gauges import Gauges
from liarsdice_server.service.readiness import Readiness
from liarsdice_server.transport.addresses import CannotListen, host_of, port_of, with_port

_MAX_HEADER_BYTES = 16_384
_REQUEST_TIMEOUT = 30  # seconds, for a client to send its request
_TEXT = "text/plain; charset=utf-8"
_EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"


class MonitoringServer:
    def __init__(self, gauges: Gauges, readiness: Readiness) -> None:
        self._gauges = gauges
        self._readiness = readiness
        self._server: asyncio.Server | None = None
        self._connections: set[asyncio.Task[None]] = set()

    async def start(self, listen: str) -> str:
        """Returns the address, with the port that it got."""
        try:
            self._server = await asyncio.start_server(
                self._accept, host_of(listen), port_of(listen), limit=_MAX_HEADER_BYTES
            )
        except OSError as error:
            raise CannotListen(listen, error.strerror) from None
        return with_port(listen, self._server.sockets[0].getsockname()[1])

    def stop(self) -> None:
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            async with asyncio.timeout(_REQUEST_TIMEOUT):
                head = await reader.readuntil(b"\r\n\r\n")
        except (OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            return
        method, _, rest = head.partition(b" ")
        path = rest.partition(b" ")[0].partition(b"?")[0].rstrip(b"/")
        status, content_type, body = await self._respond(method, path)
        lines = (
            f"HTTP/1.1 {status.value} {status.phrase}",
            f"Content-Type: {content_type}",
            f"Content-Length: {len(body)}",
            "Allow: GET, HEAD",
            "Connection: close",
            "\r\n",
        )
        if not writer.is_closing():
            writer.write("\r\n".join(lines).encode() + (b"" if method == b"HEAD" else body))

    async def _respond(self, method: bytes, path: bytes) -> tuple[HTTPStatus, str, bytes]:
        if method not in (b"GET", b"HEAD"):
            return HTTPStatus.METHOD_NOT_ALLOWED, _TEXT, b"use GET\n"
        if path == b"/metrics":
            return HTTPStatus.OK, _EXPOSITION, await self._gauges.scrape()
        if path == b"/ready" and (problem := self._readiness.problem()):
            return HTTPStatus.SERVICE_UNAVAILABLE, _TEXT, f"{problem}\n".encode()
        if path in (b"/live", b"/ready"):
            return HTTPStatus.OK, _TEXT, b"ok\n"
        return HTTPStatus.NOT_FOUND, _TEXT, b"try /metrics, /ready or /live\n"
