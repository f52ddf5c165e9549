"""The server's log, on standard error."""

import asyncio
import logging
import os
import sys
from contextlib import suppress
from typing import Any

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

LEVELS = ("debug", "info", "warning", "error")
FORMATS = ("auto", "text", "json")

log = structlog.get_logger()


class _StandardError:
    """A full disk or a closed pipe loses the line, and must not fail the move that logged it."""

    def _write(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(line + "\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = exception = _write


class _FromLibraries(logging.Handler):
    """Sends what libraries write with `logging` to the same log, in the same format."""

    def emit(self, record: logging.LogRecord) -> None:
        # gRPC logs a traceback for each reply whose client has gone, which anybody can cause.
        if record.exc_info and type(record.exc_info[1]).__name__ == "ExecuteBatchError":
            return
        write = log.error if record.levelno >= logging.ERROR else log.warning
        write(record.getMessage(), logger=record.name, exc_info=record.exc_info)


def configure_logs(level: str, log_format: str) -> None:
    on_terminal = sys.stderr.isatty()
    render: list[Processor] = [structlog.processors.JSONRenderer()]
    if log_format == "text" or (log_format == "auto" and on_terminal):
        # structlog's default tracebacks would show local variables, which hold dice and tokens.
        console = structlog.dev.ConsoleRenderer(
            colors=on_terminal and not os.environ.get("NO_COLOR"),
            exception_formatter=structlog.dev.plain_traceback,
            sort_keys=False,
        )
        render = [_escape_controls, console]
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            *render,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=_StandardError,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_FromLibraries()], force=True)
    logging.captureWarnings(True)


def _escape_controls(_: WrappedLogger, __: str, line: EventDict) -> EventDict:
    """An error's text may quote a caller, who must not be able to control the terminal."""
    for name, value in line.items():
        if isinstance(value, str):
            kept = "\n" if name == "exception" else ""
            line[name] = "".join(
                c if c.isprintable() or c == kept else ascii(c)[1:-1] for c in value
            )
    return line


def log_unhandled_error(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio's own handler would also show a callback's arguments, which could be a table."""
    log.error("a background task failed", exc_info=context.get("exception"))
