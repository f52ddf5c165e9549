"""Reads the file that --store-ca names."""

import json
import re
import ssl
from pathlib import Path

from liarsdice_server.store.interface import CannotOpen

_MAX_BYTES = 2**22
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----", re.A)


def read_ca_file(path: Path) -> bytes:
    """Returns only the PEM certificates, without comments or indentation. Raises CannotOpen."""
    try:
        with path.open("rb") as file:
            raw = file.read(_MAX_BYTES)
        text = raw.decode(json.detect_encoding(raw), errors="replace")
        lines = (
            line.strip() for found in _CERTIFICATE.findall(text) for line in found.splitlines()
        )
        pem = "".join(f"{line}\n" for line in lines if line)
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, ValueError):
        raise CannotOpen(f"--store-ca {path} must hold certificates in PEM form") from None
    except OSError as error:
        raise CannotOpen(f"cannot read --store-ca {path}: {error.strerror}") from None
    return pem.encode()
