"""gRPC health checking.

The library's servicer is not used because its watches never end, which would make every shutdown
take the whole grace period.
"""

import asyncio
from contextlib import suppress

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from liarsdice_server.runtime.shutdown import shutting_down
from liarsdice_server.service.readiness import Readiness
from liarsdice_server.service.registry import SERVICE
from liarsdice_server.transport.grpc.status import Context, refuse

HEALTH = "grpc.health.v1.Health"
# For a probe that restarts the process, which does not help when the store is down.
LIVENESS = "liveness"
_NAMES = ("", SERVICE, LIVENESS)
_POLL_EVERY = 0.5


class Health:
    def __init__(self, readiness: Readiness) -> None:
        self._readiness = readiness
        self._closing = asyncio.Event()

    def end_watches(self) -> None:
        self._closing.set()

    def handler(self) -> grpc.GenericRpcHandler:
        read, write = HealthCheckRequest.FromString, HealthCheckResponse.SerializeToString
        handlers = {
            "Check": grpc.unary_unary_rpc_method_handler(self._check, read, write),
            "Watch": grpc.unary_stream_rpc_method_handler(self._watch, read, write),
            "List": grpc.unary_unary_rpc_method_handler(self._list),
        }
        return grpc.method_handlers_generic_handler(HEALTH, handlers)

    def _status(self, name: str) -> HealthCheckResponse:
        if name not in _NAMES:
            return HealthCheckResponse(status="SERVICE_UNKNOWN")
        serving = name == LIVENESS or not self._readiness.problem()
        return HealthCheckResponse(status="SERVING" if serving else "NOT_SERVING")

    async def _check(self, request: HealthCheckRequest, context: Context) -> HealthCheckResponse:
        if request.service not in _NAMES:
            await context.abort(
                grpc.StatusCode.NOT_FOUND, f'the service must be "", "{SERVICE}" or "{LIVENESS}"'
            )
        return self._status(request.service)

    async def _list(self, request: bytes, context: Context) -> bytes:
        statuses = {name: self._status(name) for name in _NAMES}
        # Its published type stubs do not have this message yet.
        listing: Message = health_pb2.HealthListResponse(statuses=statuses)  # type: ignore[attr-defined]
        return listing.SerializeToString()

    async def _watch(self, request: HealthCheckRequest, context: Context) -> None:
        sent = None
        with suppress(grpc.aio.BaseError):  # the client disconnected during a write
            while True:
                is_last = self._closing.is_set()
                if (status := self._status(request.service)) != sent:
                    sent = status
                    await context.write(status)
                if is_last:
                    return await refuse(context, shutting_down())
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_EVERY):
                        await self._closing.wait()
