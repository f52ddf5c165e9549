"""Keeps health checks, reflection and unknown methods within their caller's share.

They need no credential and bypass the pipeline, but cost as much to accept as any call.
"""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

import grpc

from liarsdice_server.fairness.intake import Intake
from liarsdice_server.fairness.quota import AUXILIARY_STREAMS, Quota, too_many_calls
from liarsdice_server.refusal import Refusal
from liarsdice_server.service.pipeline import Pipeline
from liarsdice_server.transport.grpc.handlers import call_of
from liarsdice_server.transport.grpc.queue_probe import PROBE_METHOD
from liarsdice_server.transport.grpc.status import Context, refuse


class Auxiliary(grpc.GenericRpcHandler):
    def __init__(
        self, handlers: Iterable[grpc.GenericRpcHandler], pipeline: Pipeline, intake: Intake
    ) -> None:
        self._handlers = handlers
        self._flows, self._admission = pipeline.flows, pipeline.admission
        self._intake = intake
        self._in_progress = Quota(AUXILIARY_STREAMS, too_many_calls)

    def service(
        self, handler_call_details: grpc.HandlerCallDetails
    ) -> "grpc.RpcMethodHandler[Any, Any] | None":
        if handler_call_details.method == PROBE_METHOD:
            return None
        found = (handler.service(handler_call_details) for handler in self._handlers)
        inner: Any = next(filter(None, found), _UNKNOWN)

        async def answer(request: Any, context: Context) -> Any:
            try:
                async with self._admitted(context):
                    if not inner.stream_stream:
                        return await (inner.unary_unary or inner.unary_stream)(request, context)
                    async for response in inner.stream_stream(request, context):
                        await context.write(response)
            except Refusal as refusal:
                await refuse(context, refusal)
            return None

        codec = inner.request_deserializer, inner.response_serializer
        if inner.request_streaming:
            return grpc.stream_stream_rpc_method_handler(answer, *codec)
        if inner.response_streaming:
            return grpc.unary_stream_rpc_method_handler(answer, *codec)
        return grpc.unary_unary_rpc_method_handler(answer, *codec)

    @asynccontextmanager
    async def _admitted(self, context: Context) -> AsyncIterator[None]:
        self._intake.calls[""] += 1
        flow = call_of(context, context.peer(), self._flows).flow
        await self._admission.pace(flow)
        with self._in_progress.hold(flow, 1):
            yield


async def _unknown(_: object, context: Context) -> AsyncIterator[None]:
    yield await context.abort(grpc.StatusCode.UNIMPLEMENTED, "Method not found!")


_UNKNOWN: "grpc.RpcMethodHandler[Any, Any]" = grpc.stream_stream_rpc_method_handler(_unknown)
