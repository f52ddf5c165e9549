"""The service runs over a transport that is not gRPC: queues, and a codec that keeps the parts."""

import asyncio

import pytest
from google.protobuf import json_format

from liarsdice import v1 as pb
from liarsdice.v1 import service_pb2
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.service.call import Call, Codec, Disconnected, Duplex
from liarsdice_server.tables.encoding.updates import Ack
from tests.support.games import count, create
from tests.support.metrics import calls


class QueueTransport(Duplex):
    full_message = 1 << 20

    def __init__(self, server):
        codec = Codec(self._decode, None, self._frame, self._frame_reply, None)
        super().__init__(Call(codec, "192.0.2.1"))
        self.requests, self.frames = asyncio.Queue(), asyncio.Queue()
        self.encodings = 0
        self.connected = True
        self._pipeline = server.app.pipeline
        self._methods = {method.name: method for method in server.app.methods}

    async def run(self, name, message=None, token=None):
        method = self._methods[name]
        call = Call(self.call.codec, self.call.peer, token and f"Bearer {token}")
        stream = [self] * method.client_streaming
        return await self._pipeline.run(method, call, message and as_json(message), *stream)

    async def read(self):
        request = await self.requests.get()
        return request and (self.call.codec, as_json(request))

    async def write(self, updates):
        if not self.connected:
            raise Disconnected
        for update in updates:
            self.frames.put_nowait(update.decode())

    async def received(self, number):
        return {await self.frames.get() for _ in range(number)}

    def _decode(self, message_type, encoded):
        return json_format.Parse(encoded, message_type())

    def _encode_shared(self, shared):
        self.encodings += 1
        return pb.GameView.FromString(shared.public_view)

    def _frame(self, update):
        public = update.shared.encoded(self._encode_shared)
        return f"{public.revision} {pb.GameView.FromString(update.seat_part).you.seat}".encode()

    def _frame_reply(self, command_id, reply):
        text = b"ack %d" % reply.revision if isinstance(reply, Ack) else self._frame(reply)
        return b"%d: %b" % (command_id, text)


def as_json(message):
    return json_format.MessageToJson(message).encode()


async def test_the_registry_has_every_rpc_and_command_of_the_proto(server):
    rpcs = set(service_pb2.DESCRIPTOR.services_by_name["GameService"].methods_by_name)
    assert {method.name for method in server.app.methods} == rpcs
    for kind in pb.Command.DESCRIPTOR.oneofs_by_name["kind"].fields:
        assert calls(server, f"Multiplex.{kind.name}", "OK") == 0


async def test_a_unary_call_is_authenticated_and_counted(server):
    game, transport = await create(server), QueueTransport(server)
    request = pb.GetGameRequest(game_id=game.id)
    reply = await transport.run("GetGame", request, game.tokens[2])
    assert pb.GetGameResponse.FromString(reply).view.you.seat == 2
    with pytest.raises(Refusal) as refusal:
        await transport.run("GetGame", request)
    assert refusal.value.reason is Reason.BAD_CREDENTIAL
    assert calls(server, "GetGame", "OK") == calls(server, "GetGame", "BAD_CREDENTIAL") == 1


async def test_multiplex_encodes_the_shared_parts_once_per_change(server):
    game, transport = await create(server, 3), QueueTransport(server)
    serving = asyncio.create_task(transport.run("Multiplex"))

    def send(*commands):
        transport.requests.put_nowait(pb.MultiplexRequest(commands=commands))

    watch = pb.WatchGameRequest(game_id=game.id)
    send(*(pb.Command(id=seat, token=token, watch=watch) for seat, token in game.tokens.items()))
    assert await transport.received(4) == {f"{seat}: 3 {seat}" for seat in range(4)}
    bid = pb.SubmitBidRequest(game_id=game.id, turn_number=1, bid=count(1, 2))
    send(pb.Command(id=9, token=game.tokens[1], submit_bid=bid))
    assert await transport.received(5) == {"9: ack 4", *(f"{seat}: 4 {seat}" for seat in range(4))}
    assert transport.encodings == 2

    transport.connected = False
    await game.bid(2, 2, 2)
    with pytest.raises(Disconnected):
        await serving
    assert (server.app.watches.count, calls(server, "Multiplex", "CANCELLED")) == (0, 1)
