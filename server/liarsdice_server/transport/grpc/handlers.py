"""Where gRPC meets the service. Each handler is wrapped once, at start-up."""

import asyncio
import re
from time import perf_counter

import grpc
import structlog
from google.protobuf.message import Message

from liarsdice import v1 as pb
from liarsdice_server.auth.credentials import Credentials
from liarsdice_server.runtime.host import Host
from liarsdice_server.service.handlers import Method, Service
from liarsdice_server.service.multiplex import Multiplexer
from liarsdice_server.service.pipeline import Tally
from liarsdice_server.service.rate_limit import RateLimit
from liarsdice_server.tables.permissions import Caller
from liarsdice_server.transport.grpc.status import Context, refuse
from liarsdice_server.transport.protobuf import decode

SERVICE = "liarsdice.v1.GameService"
_RATE_LIMITED = {"CreateGame", "JoinGame", "QuickMatch", "Rematch"}
_TRACEPARENT = re.compile(r"[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}(-|$)")


class Boundary:
    def __init__(self, host: Host, credentials: Credentials, rate_limit: RateLimit) -> None:
        self._host = host
        self._credentials = credentials
        self._rate_limit = rate_limit
        self._multiplexer = Multiplexer(host, credentials)
        self._watch_tally = Tally(host.metrics, "WatchGame")
        self._multiplex_tally = Tally(host.metrics, "Multiplex")

    def handler(self) -> grpc.GenericRpcHandler:
        methods = Service(self._host).methods()
        handlers = {name: self._unary(name, method) for name, method in methods.items()}
        handlers["WatchGame"] = grpc.unary_stream_rpc_method_handler(self._watch_game)
        handlers["Multiplex"] = grpc.stream_stream_rpc_method_handler(self._multiplex)
        return grpc.method_handlers_generic_handler(SERVICE, handlers)

    def end_streams(self) -> None:
        self._host.watches.close()
        self._multiplexer.close()

    def _unary(self, name: str, method: Method) -> "grpc.RpcMethodHandler[bytes, bytes]":
        request_type: type[Message] = getattr(pb, f"{name}Request")
        tally = Tally(self._host.metrics, name)
        rate_limited = name in _RATE_LIMITED

        async def handle(raw: bytes, context: Context) -> bytes:
            began, request = perf_counter(), None
            try:
                caller = await self._caller(context)
                if rate_limited:
                    self._rate_limit.spend(caller, context)
                request = decode(request_type, raw)
                response = await method(request, caller)
            except Exception as error:
                refuse(context, tally.failed(began, error, request))
                return b""
            tally.succeeded(began)
            return response

        return grpc.unary_unary_rpc_method_handler(handle)

    async def _watch_game(self, raw: bytes, context: Context) -> None:
        request = None
        woken = asyncio.Event()
        try:
            caller = await self._caller(context)
            request = decode(pb.WatchGameRequest, raw)
            watch = await self._host.watches.open(request, caller, lambda _: woken.set())
            try:
                while not watch.over:
                    await woken.wait()
                    woken.clear()
                    if message := await watch.take():
                        await context.write(message)
            finally:
                watch.close()
        except grpc.aio.BaseError:
            return  # the client went away in the middle of a write
        except Exception as error:
            refuse(context, self._watch_tally.failed(None, error, request))
        else:
            self._watch_tally.succeeded(None)

    async def _multiplex(self, requests: object, context: Context) -> None:
        try:
            await self._multiplexer.serve(context, await self._caller(context))
        except grpc.aio.BaseError:
            return
        except Exception as error:
            refuse(context, self._multiplex_tally.failed(None, error, None))
        else:
            self._multiplex_tally.succeeded(None)

    async def _caller(self, context: Context) -> Caller:
        authorization = None
        for key, value in context.invocation_metadata() or ():
            if key == "authorization":
                authorization = str(value)
            elif key == "traceparent" and (trace := _TRACEPARENT.match(str(value))):
                # Each call runs in a task of its own, so this ends with the call.
                structlog.contextvars.bind_contextvars(trace_id=trace[1])
        return await self._credentials.from_header(authorization)
