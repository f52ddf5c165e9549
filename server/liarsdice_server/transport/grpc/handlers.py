"""Turns gRPC calls into calls of the pipeline."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from urllib.parse import unquote

import grpc

from liarsdice_server.fairness.flow import Flow
from liarsdice_server.fairness.intake import Intake
from liarsdice_server.fairness.quota import LARGE_BUFFER, Quota
from liarsdice_server.refusal import Refusal
from liarsdice_server.service.call import Call, Codec, Disconnected, Duplex, ResponseStream
from liarsdice_server.service.flows import Flows
from liarsdice_server.service.pipeline import Method, Pipeline
from liarsdice_server.transport.grpc.queue_probe import is_probe
from liarsdice_server.transport.grpc.status import Context, refuse
from liarsdice_server.transport.protobuf import PROTOBUF


def method_handlers(
    pipeline: Pipeline, methods: Iterable[Method], intake: Intake
) -> "dict[str, grpc.RpcMethodHandler[bytes, bytes]]":
    """Messages stay bytes, since gRPC would answer one that it cannot decode with UNKNOWN."""
    return {method.name: _handler(pipeline, method, intake) for method in methods}


def peer_address(peer: str) -> str:
    """gRPC names a peer "ipv4:192.0.2.1:4000" or "ipv6:%5B2001:db8::1%5D:4000"."""
    return unquote(peer.partition(":")[2].rpartition(":")[0])


def _handler(
    pipeline: Pipeline, method: Method, intake: Intake
) -> "grpc.RpcMethodHandler[bytes, bytes]":
    flows, buffers = pipeline.flows, pipeline.admission.buffers

    async def unary(request: bytes, context: Context) -> bytes:
        if is_probe(peer := context.peer()):
            return b""
        intake.calls[method.name] += 1
        call = call_of(context, peer, flows)
        try:
            response: bytes = await pipeline.serve(method, call, request)
        except Refusal as refusal:
            await refuse(context, refusal)
            return b""
        if (size := len(response)) > LARGE_BUFFER:
            # gRPC keeps it until the client has read it.
            buffers.add(call.flow, size)
            give_back = partial(_give_back, buffers, call.flow, size)
            context.add_done_callback(give_back)  # type: ignore[arg-type]
        return response

    async def streaming(request: bytes, context: Context) -> None:
        intake.calls[method.name] += 1
        call = call_of(context, context.peer(), flows)
        write = partial(_write, context, buffers, call.flow)
        try:
            if method.client_streaming:
                await pipeline.serve(method, call, None, _Duplex(call, context, write))
            else:
                await pipeline.serve(method, call, request, ResponseStream(call, write))
        except Refusal as refusal:
            await refuse(context, refusal)
        except Disconnected:
            pass

    if method.client_streaming:
        return grpc.stream_stream_rpc_method_handler(streaming)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(streaming)
    return grpc.unary_unary_rpc_method_handler(unary)


def _give_back(buffers: Quota, flow: Flow, size: int, _: object) -> None:
    buffers.add(flow, -size)


def call_of(context: Context, peer: str, flows: Flows) -> Call:
    authorization, traceparent, forwarded = None, "", []
    for name, value in context.invocation_metadata() or ():
        if name == "authorization":
            authorization = str(value)
        elif name == "traceparent":
            traceparent = str(value)
        elif name == "x-forwarded-for":
            forwarded.append(str(value))
    call = Call(PROTOBUF, peer_address(peer), authorization, traceparent, ",".join(forwarded))
    return flows.assign(call, peer, http2=True)


class _Duplex(Duplex):
    __slots__ = ("_context", "_write")
    full_message = 1 << 20  # clients accept 4 MiB

    def __init__(
        self, call: Call, context: Context, write: Callable[[bytes], Awaitable[None]]
    ) -> None:
        super().__init__(call)
        self._context = context
        self._write = write

    async def read(self) -> tuple[Codec, bytes] | None:
        try:
            message = await self._context.read()
        except grpc.aio.BaseError:
            raise Disconnected from None
        return None if message is grpc.aio.EOF else (PROTOBUF, message)

    async def write(self, updates: list[bytes]) -> None:
        message = PROTOBUF.multiplex_response(updates)
        updates.clear()  # the write may take long
        await self._write(message)


async def _write(context: Context, buffers: Quota, flow: Flow, message: bytes) -> None:
    if is_large := len(message) > LARGE_BUFFER:
        buffers.add(flow, len(message))
    try:
        await context.write(message)
    except grpc.aio.BaseError:
        raise Disconnected from None
    finally:
        if is_large:
            buffers.add(flow, -len(message))
