"""Reads each secret from the variable NAME, or from the file that NAME_FILE points to.

A ValueError names the variable, and never contains the secret.
"""

import base64
import json
import re
from collections.abc import Mapping
from pathlib import Path

from liarsdice_server.config import parsers

API_KEY = "LIARSDICE_API_KEY"
JWT_SECRET = "LIARSDICE_JWT_SECRET"
WEBHOOK_SECRET = "LIARSDICE_WEBHOOK_SECRET"
STORE_PASSWORD = "LIARSDICE_STORE_PASSWORD"
SECRETS = (API_KEY, JWT_SECRET, WEBHOOK_SECRET, STORE_PASSWORD)

_MIN_API_KEY_BYTES = 16
_MIN_JWT_SECRET_BYTES = 32  # RFC 7518 requires the size of the hash
_MIN_WEBHOOK_SECRET_BYTES = 24  # the minimum in Standard Webhooks
_MIN_DISTINCT_BYTES = 5
_MAX_FILE_BYTES = 1 << 20
_HOW_TO_GENERATE = "make one with: openssl rand -base64 32"


def read_text(path: Path, setting: str) -> str:
    """Reads a small Unicode file with any line endings. Errors start with `setting`."""
    try:
        with path.open("rb") as file:
            raw = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{setting}: cannot read {path}: {error.strerror}") from None
    if len(raw) > _MAX_FILE_BYTES:
        raise ValueError(f"{setting}: {path} is over 1 MiB")
    try:
        text = raw.decode(json.detect_encoding(raw))  # Windows PowerShell writes UTF-16
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f"{setting}: {path} is not text; save it as UTF-8")
    text = re.sub(r"\r\n?", "\n", text).strip()
    if not text:
        raise ValueError(f"{setting}: {path} is empty")
    return text


def secret(environment: Mapping[str, str], name: str) -> str:
    """Returns "" if neither variable is set."""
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
        _check_strength(which, key.encode(), _MIN_API_KEY_BYTES)
    return keys


def jwt_secret(environment: Mapping[str, str]) -> bytes:
    key = secret(environment, JWT_SECRET).encode()
    if key.startswith((b"-----BEGIN", b"ssh-", b"ecdsa-sha2-", b'{"')):
        raise ValueError(f"{JWT_SECRET} is for a shared secret; for a public key use --jwks-url")
    if b"\n" in key:
        raise ValueError(f"{JWT_SECRET} must be one line")
    if key:
        _check_strength(JWT_SECRET, key, _MIN_JWT_SECRET_BYTES)
    return key


def webhook_secret(environment: Mapping[str, str]) -> bytes:
    """Decodes as the Standard Webhooks libraries do, so both ends can use the same string."""
    text = secret(environment, WEBHOOK_SECRET)
    if not text:
        return b""
    # The base64 program wraps long lines.
    encoded = text.removeprefix("whsec_").replace("\n", "").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        raise ValueError(
            f"{WEBHOOK_SECRET} must be base64, with or without whsec_ before it; {_HOW_TO_GENERATE}"
        ) from None
    _check_strength(WEBHOOK_SECRET, key, _MIN_WEBHOOK_SECRET_BYTES)
    return key


def _check_strength(name: str, key: bytes, min_bytes: int) -> None:
    if len(key) < min_bytes:
        raise ValueError(
            f"{name} is too weak: it needs at least {min_bytes} bytes; {_HOW_TO_GENERATE}"
        )
    if len(set(key)) < _MIN_DISTINCT_BYTES:
        raise ValueError(f"{name} is too weak: it only repeats itself; {_HOW_TO_GENERATE}")
