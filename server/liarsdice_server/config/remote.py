"""Settings for the commands that call a running server: TLS flags, credential and retries."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from liarsdice import LiarsDiceError, Retry, Tls

PANEL = "A running server"
CREDENTIAL = "LIARSDICE_CREDENTIAL"
WHERE_CREDENTIAL_GOES = f"in {CREDENTIAL}, or in the file that {CREDENTIAL}_FILE names"
# A person is waiting, so a wrong address should fail quickly.
RETRY = Retry(attempts=6, watch_attempts=12)


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help, rich_help_panel=PANEL)


@dataclass(frozen=True, kw_only=True)
class TlsFlags:
    use_tls: Annotated[
        bool, typer.Option("--tls", help="Connect with TLS.", rich_help_panel=PANEL)
    ] = False
    tls_ca: Annotated[Path | None, _file("Connect with TLS, and trust this CA.")] = None
    tls_cert: Annotated[Path | None, _file("Your certificate, for mutual TLS.")] = None
    tls_key: Annotated[Path | None, _file("That certificate's private key.")] = None

    @property
    def tls(self) -> Tls | bool:
        """The `tls` argument for a client."""
        if self.use_tls or self.tls_ca or self.tls_cert or self.tls_key:
            return Tls(ca=self.tls_ca, cert=self.tls_cert, key=self.tls_key)
        return False


def describe_error(error: LiarsDiceError, address: str) -> str:
    return error.message if error.reason_name else f"no answer from {address}: {error}"
