"""The process's limit of open files, which limits its connections."""

import asyncio
import errno
import os
from contextlib import suppress

import structlog

from liarsdice_server.observability.occasional import Occasional

_CHECK_EVERY = 0.25  # seconds
_ADVICE = {
    errno.EMFILE: "raise the hard limit (ulimit -Hn, or LimitNOFILE in systemd), or add replicas",
    errno.ENFILE: "the whole machine has run out; raise its fs.file-max",
}

log = structlog.get_logger()


def raise_open_file_limit() -> None:
    """A shell's usual limit of 1,024 open files is far below --max-watches."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))


async def report_exhaustion() -> None:
    """Tries to open a file now and then, since gRPC, uvloop and glide all hide this error."""
    report = Occasional()
    while True:
        await asyncio.sleep(_CHECK_EVERY)
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if error.errno in _ADVICE and report.is_due():
                log.error(
                    "out of file descriptors, so new connections fail",
                    limit=os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else None,
                    advice=_ADVICE[error.errno],
                )
