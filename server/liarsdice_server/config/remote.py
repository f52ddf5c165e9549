"""What the commands that call a running server share: the TLS flags and the credential."""

from pathlib import Path
from typing import Annotated

import typer

from liarsdice import LiarsDiceError, Retry, Tls

PANEL = "A running server"
CREDENTIAL = "LIARSDICE_CREDENTIAL"
WHERE_CREDENTIAL_GOES = f"in {CREDENTIAL}, or in the file that {CREDENTIAL}_FILE names"
# Somebody is waiting, so a wrong address should not take long to find out.
RETRY = Retry(attempts=6, watch_attempts=12)


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help, rich_help_panel=PANEL)


UseTls = Annotated[bool, typer.Option("--tls", help="Connect with TLS.", rich_help_panel=PANEL)]
TlsCa = Annotated[Path | None, _file("TLS, with your own authority.")]
TlsCert = Annotated[Path | None, _file("Your certificate, for mutual TLS.")]
TlsKey = Annotated[Path | None, _file("That certificate's key.")]


def chosen_tls(tls: bool, ca: Path | None, cert: Path | None, key: Path | None) -> Tls | bool:
    return Tls(ca=ca, cert=cert, key=key) if tls or ca or cert or key else False


def cause_of(error: LiarsDiceError, address: str) -> str:
    return error.message if error.reason_name else f"no answer from {address}: {error}"
