"""A game's chat, in a key of its own. Damage to it costs the messages, and never the game."""

import re

import msgspec
from google.protobuf.message import DecodeError

from liarsdice import v1 as pb
from liarsdice_server.store.interface import Listener
from liarsdice_server.store.valkey.connection import Connection
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.pubsub import CHATTED, PubSub
from liarsdice_server.store.valkey.scripts import CHAT, pack
from liarsdice_server.tables.chat import ChatLog

_NUMBER = re.compile(rb"[1-9][0-9]{0,8}")  # as in chat.lua
_decoder = msgspec.msgpack.Decoder(ChatLog)


class ChatKeys:
    def __init__(
        self, connection: Connection, keys: Keys, pubsub: PubSub, listener: Listener
    ) -> None:
        self._connection = connection
        self._keys = keys
        self._pubsub = pubsub
        self._listener = listener

    async def load(self, game_id: str) -> ChatLog:
        fields = await self._connection.hgetall(self._keys.of(game_id).chat(game_id)) or {}
        number = _NUMBER.fullmatch(fields.get(b"last", b""))
        last = int(number[0]) if number else 0
        try:
            log = _decoder.decode(fields.get(b"log", b""))
            for message in log.messages:
                pb.ChatMessage.FromString(message)
        except (msgspec.DecodeError, DecodeError, ValueError, RecursionError):
            return ChatLog(last)
        return log if log.last == last else ChatLog(last)

    async def commit(self, game_id: str, before: ChatLog, after: ChatLog) -> bool:
        partition = self._keys.of(game_id)
        notification = self._pubsub.notification(game_id, CHATTED)
        try:
            written = await self._connection.run(
                CHAT,
                [partition.game(game_id), partition.chat(game_id)],
                [str(before.last), str(after.last), pack(after), pack(notification)],
            )
        finally:
            # Even a call that was cancelled may have written it.
            self._listener.chatted(game_id)
        return bool(written)
