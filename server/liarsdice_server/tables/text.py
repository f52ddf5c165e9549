"""Cleans what people type, so that it cannot blank or reorder the line that shows it."""

from liarsdice_server.tables import fields

MAX_CHAT = 200


def read_name(field: str, typed: str) -> str:
    fields.check_name(field, typed)
    return typed.strip()


def read_chat(field: str, typed: str) -> str:
    fields.check_length(field, typed, MAX_CHAT)
    return typed.strip()
