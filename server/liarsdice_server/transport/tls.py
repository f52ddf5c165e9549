"""The TLS material of a listener."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Certificates:
    """All in PEM form."""

    chain: bytes
    key: bytes = field(repr=False)
    client_authorities: bytes | None = None
