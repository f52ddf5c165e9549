"""From flags and variables to a server's settings. A ValueError is one line for the operator."""

from collections.abc import Mapping

from liarsdice_server.auth.jwt import Issuer
from liarsdice_server.config import secrets as secret_values
from liarsdice_server.config.certificates import read_certificates
from liarsdice_server.config.flags import Flags
from liarsdice_server.config.settings import Limits, Settings
from liarsdice_server.runtime.webhooks import WebhookTarget
from liarsdice_server.store.location import Location, read_location
from liarsdice_server.tables.policy import SECOND, Policy
from liarsdice_server.transport.addresses import port_of


def settings_from(flags: Flags, environment: Mapping[str, str]) -> Settings:
    if flags.drain_delay and flags.drain_delay >= flags.grace:
        raise ValueError("--drain-delay is a part of --grace, so it must be shorter")
    if flags.metrics_listen == flags.listen and port_of(flags.listen):
        raise ValueError("--metrics-listen needs another port than --listen")
    return Settings(
        listen=flags.listen,
        policy=Policy(
            idle_timeout=flags.idle_timeout,
            keep_ended=flags.keep_ended,
            quick_match_turn_limit=flags.quick_match_turn_limit,
            quick_match_fill=flags.quick_match_fill,
            allow_seeds=flags.allow_seeds,
        ),
        limits=Limits(flags.max_games, flags.max_watches, flags.max_lag),
        receiver=_receiver(flags, environment),
        api_keys=secret_values.api_keys(environment),
        allow_guests=flags.allow_guests,
        grace=flags.grace,
        drain_delay=flags.drain_delay,
        issuer=_issuer(flags, environment),
        tls=read_certificates(flags.tls_cert, flags.tls_key, flags.tls_client_ca),
        metrics_listen=flags.metrics_listen,
        guest_rate=flags.guest_rate,
        trusted_proxies=flags.trusted_proxy or (),
    )


def location_from(flags: Flags, environment: Mapping[str, str]) -> Location | None:
    location = read_location(
        flags.store,
        username=flags.store_user or "",
        password=secret_values.secret(environment, secret_values.STORE_PASSWORD),
        tls=flags.store_tls,
        ca=flags.store_ca,
        prefix=flags.store_prefix,
        timeout=flags.store_timeout / SECOND,
    )
    if location is None and (flags.store_user or flags.store_tls or flags.store_ca):
        raise ValueError("--store-user, --store-tls and --store-ca need --store valkey://HOST:PORT")
    return location


def _issuer(flags: Flags, environment: Mapping[str, str]) -> Issuer | None:
    secret = secret_values.jwt_secret(environment)
    if flags.jwks_url and not (flags.jwt_issuer and flags.jwt_audience):
        raise ValueError(
            "--jwks-url needs --jwt-issuer and --jwt-audience, "
            "since a provider may sign other people's logins with the same keys"
        )
    if secret or flags.jwks_url:
        return Issuer(
            secret=secret,
            jwks_url=flags.jwks_url,
            name=flags.jwt_issuer,
            audience=flags.jwt_audience,
        )
    if flags.jwt_issuer or flags.jwt_audience:
        raise ValueError(
            f"--jwt-issuer and --jwt-audience need --jwks-url or {secret_values.JWT_SECRET}"
        )
    return None


def _receiver(flags: Flags, environment: Mapping[str, str]) -> WebhookTarget | None:
    key = secret_values.webhook_secret(environment)
    if flags.webhook_url and not key:
        raise ValueError(f"--webhook-url needs a secret in {secret_values.WEBHOOK_SECRET}")
    return (
        WebhookTarget(flags.webhook_url, key, flags.webhook_timeout) if flags.webhook_url else None
    )
