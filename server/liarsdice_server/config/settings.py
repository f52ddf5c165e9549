"""All that an operator chooses. Spans are milliseconds."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network

from liarsdice_server.runtime.host import Limits
from liarsdice_server.runtime.http_client import is_loopback
from liarsdice_server.runtime.webhooks import WebhookTarget
from liarsdice_server.tables.policy import SECOND, Policy
from liarsdice_server.transport.addresses import host_of

Networks = tuple[IPv4Network | IPv6Network, ...]


@dataclass(frozen=True, kw_only=True)
class Issuer:
    """Who signs players' JWTs: with a shared secret, with published keys, or with both."""

    secret: bytes = field(default=b"", repr=False)
    jwks_url: str | None = None
    name: str | None = None
    audience: str | None = None
    timeout: int = 5 * SECOND  # for the whole of one fetch of the keys


@dataclass(frozen=True)
class Certificates:
    """As PEM."""

    chain: bytes
    key: bytes = field(repr=False)
    client_authorities: bytes | None = None


@dataclass(frozen=True)
class Settings:
    listen: str = "127.0.0.1:50051"
    policy: Policy = field(default_factory=Policy)
    limits: Limits = field(default_factory=Limits)
    receiver: WebhookTarget | None = None
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    allow_guests: bool = False
    grace: int = 10 * SECOND
    drain_delay: int = 0  # a part of the grace
    issuer: Issuer | None = None
    tls: Certificates | None = None
    metrics_listen: str | None = None
    guest_rate: float = 5
    trusted_proxies: Networks = ()

    @property
    def is_open(self) -> bool:
        return not (self.api_keys or self.issuer)

    @property
    def is_exposed(self) -> bool:
        """Whether calls can come from other machines."""
        return bool(self.trusted_proxies) or not is_loopback(host_of(self.listen))
