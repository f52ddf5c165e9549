"""TLS settings for a client."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import grpc

_File = str | PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Tls:
    """PEM files for TLS. With none, the server is verified against the default root CAs."""

    ca: _File | None = None
    """The CA certificate that signed the server's certificate."""
    cert: _File | None = None
    """The client's own certificate, for mutual TLS."""
    key: _File | None = None
    """The private key of `cert`."""

    def credentials(self) -> grpc.ChannelCredentials:
        """Reads the files and returns gRPC channel credentials."""
        if (self.cert is None) != (self.key is None):
            raise ValueError("mutual TLS needs both a certificate and its key")
        return grpc.ssl_channel_credentials(_pem(self.ca), _pem(self.key), _pem(self.cert))


def _pem(path: _File | None) -> bytes | None:
    if path is None:
        return None
    content = Path(path).read_bytes()
    start = content.find(b"-----BEGIN ")
    if start < 0:
        raise ValueError(f"{path} is not a PEM file")
    return content[start:]
