"""The HOST:PORT addresses that a server listens on."""

import errno
import socket


class CannotListen(Exception):
    def __init__(self, address: str, cause: str | None) -> None:
        super().__init__(f"cannot listen on {address}: {cause}")


def host_of(address: str) -> str:
    return address.rpartition(":")[0].strip("[]")


def port_of(address: str) -> int:
    return int(address.rpartition(":")[2])


def with_port(address: str, port: int) -> str:
    return f"{address.rpartition(':')[0]}:{port}"


def check_free(address: str) -> None:
    """gRPC does not say why a bind failed, and ignores the failure if another address binds."""
    try:
        candidates = socket.getaddrinfo(host_of(address), port_of(address), type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise CannotListen(address, "no such host") from None
    failures = []
    for family, kind, _, _, candidate in candidates:
        try:
            with socket.socket(family, kind) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(candidate)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CannotListen(address, "the port is already in use") from None
            # Where there is no IPv6, gRPC takes [::] to mean every IPv4 address.
            if candidate[0] != "::":
                failures.append(error.strerror)
    if len(failures) == len(candidates):
        raise CannotListen(address, failures[0])
