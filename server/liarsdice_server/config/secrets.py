"""Secrets, from a variable or from the file that its `_FILE` twin names.

A ValueError names the variable, and never holds the secret.
"""

import base64
import codecs
import re
from collections.abc import Mapping
from pathlib import Path

from liarsdice_server.config import parsers

API_KEY = "LIARSDICE_API_KEY"
JWT_SECRET = "LIARSDICE_JWT_SECRET"
WEBHOOK_SECRET = "LIARSDICE_WEBHOOK_SECRET"
STORE_PASSWORD = "LIARSDICE_STORE_PASSWORD"
SECRETS = (API_KEY, JWT_SECRET, WEBHOOK_SECRET, STORE_PASSWORD)

_SHORTEST_KEY = 16
_SHORTEST_JWT_SECRET = 32  # RFC 7518 asks for as many bytes as the hash has
_SHORTEST_WEBHOOK_SECRET = 24  # bytes, as Standard Webhooks asks
_FEWEST_DIFFERENT = 5
_LARGEST_FILE = 1 << 20
_MAKE_ONE = "make one with: openssl rand -base64 32"


def read_text(path: Path, named_by: str) -> str:
    """Whatever the editor: any line ends, and UTF-8 or UTF-16 with a byte-order mark."""
    try:
        with path.open("rb") as file:
            raw = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise ValueError(f"{named_by}: cannot read {path}: {error.strerror}") from None
    if len(raw) > _LARGEST_FILE:
        raise ValueError(f"{named_by}: {path} is over 1 MiB")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f"{named_by}: {path} is not text; save it as UTF-8")
    text = re.sub(r"\r\n?", "\n", text).strip()
    if not text:
        raise ValueError(f"{named_by}: {path} is empty")
    return text


def secret(environment: Mapping[str, str], name: str) -> str:
    """Empty if neither variable is set."""
    text = environment.get(name, "").removeprefix("\ufeff").strip()
    file = environment.get(f"{name}_FILE", "").strip()
    if text and file:
        raise ValueError(f"set {name} or {name}_FILE, not both")
    if re.search("[\ud800-\udfff]", text):
        raise ValueError(f"{name} is not UTF-8 text")
    return read_text(parsers.path(file), f"{name}_FILE") if file else text


def api_keys(environment: Mapping[str, str]) -> tuple[str, ...]:
    text = secret(environment, API_KEY)
    keys = tuple(key for part in re.split(r"[,\r\n]", text) if (key := part.strip()))
    if text and not keys:
        raise ValueError(f"{API_KEY} holds no key")
    for number, key in enumerate(keys, 1):
        which = f"key {number} of {API_KEY}" if len(keys) > 1 else API_KEY
        if not re.fullmatch("[!-~]+", key):
            raise ValueError(f"{which} must be ASCII with no spaces, to fit in a header")
        _check_strength(which, key.encode(), _SHORTEST_KEY)
    return keys


def jwt_secret(environment: Mapping[str, str]) -> bytes:
    key = secret(environment, JWT_SECRET).encode()
    if key.startswith((b"-----BEGIN", b"ssh-", b"ecdsa-sha2-", b'{"')):
        raise ValueError(f"{JWT_SECRET} is for a shared secret; for a public key use --jwks-url")
    if b"\n" in key:
        raise ValueError(f"{JWT_SECRET} must be one line")
    if key:
        _check_strength(JWT_SECRET, key, _SHORTEST_JWT_SECRET)
    return key


def webhook_secret(environment: Mapping[str, str]) -> bytes:
    """Decoded as the Standard Webhooks libraries do, so that both ends can hold the same text."""
    text = secret(environment, WEBHOOK_SECRET)
    if not text:
        return b""
    # The base64 program breaks long lines.
    encoded = text.removeprefix("whsec_").replace("\n", "").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        raise ValueError(
            f"{WEBHOOK_SECRET} must be base64, with or without whsec_ before it; {_MAKE_ONE}"
        ) from None
    _check_strength(WEBHOOK_SECRET, key, _SHORTEST_WEBHOOK_SECRET)
    return key


def _check_strength(name: str, key: bytes, shortest: int) -> None:
    if len(key) < shortest:
        raise ValueError(f"{name} is too weak: it needs at least {shortest} bytes; {_MAKE_ONE}")
    if len(set(key)) < _FEWEST_DIFFERENT:
        raise ValueError(f"{name} is too weak: it only repeats itself; {_MAKE_ONE}")
