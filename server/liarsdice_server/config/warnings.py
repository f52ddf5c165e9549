"""Settings that work, but that the operator may not have meant."""

import dataclasses
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

import httpx

from liarsdice_server.config.flags import Flags, variable
from liarsdice_server.config.secrets import API_KEY, SECRETS, WEBHOOK_SECRET, secret
from liarsdice_server.config.settings import Settings
from liarsdice_server.runtime.http_client import is_loopback
from liarsdice_server.transport.addresses import host_of

VARIABLES = (
    *(variable(flag.name) for flag in dataclasses.fields(Flags)),
    *(name + ending for name in SECRETS for ending in ("", "_FILE")),
)
_PREFIX = variable("")


def cautions(settings: Settings, environment: Mapping[str, str]) -> Iterator[str]:
    if settings.tls is None and not is_loopback(host_of(settings.listen)):
        yield "listening beyond loopback with no TLS: set --tls-cert, or keep this network private"
    if settings.is_exposed and settings.is_open:
        yield f"this is an open server, where anybody may create games: set {API_KEY} to close it"
    if settings.is_exposed and settings.policy.allow_seeds:
        yield "--allow-seeds lets a game's creator know every die"
    if settings.issuer and settings.issuer.jwks_url:
        url = httpx.URL(settings.issuer.jwks_url)
        if url.scheme == "http" and not is_loopback(url.host):
            yield "--jwks-url is not https, so whoever is on the way there can forge logins"
    if settings.receiver is None and secret(environment, WEBHOOK_SECRET):
        yield f"{WEBHOOK_SECRET} is set, but with no --webhook-url no result is posted"
    yield from _misspellings(environment)


def _misspellings(environment: Mapping[str, str]) -> Iterator[str]:
    """Only near misses: Kubernetes gives a service named liarsdice many variables of its own."""
    known = [name.removeprefix(_PREFIX) for name in VARIABLES]
    for name in sorted(environment):
        if name.upper().startswith(_PREFIX) and name not in VARIABLES:
            for meant in get_close_matches(name[len(_PREFIX) :].upper(), known, 1, cutoff=0.85):
                yield f"{name} is ignored; did you mean {_PREFIX}{meant}?"
