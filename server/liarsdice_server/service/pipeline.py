"""Counts, times and logs the calls of one method."""

from time import perf_counter

import structlog

from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.refusal import Refusal
from liarsdice_server.tables.ids import is_game_id
from liarsdice_server.transport.grpc.status import as_refusal

log = structlog.get_logger()


class Tally:
    def __init__(self, metrics: Metrics, method: str) -> None:
        self._method = method
        self._calls = metrics.calls[method]

    def succeeded(self, began: float | None) -> None:
        """A stream has no `began`: how long it stayed open says nothing of the server."""
        self._calls.note("OK", began and perf_counter() - began)

    def failed(self, began: float | None, error: Exception, request: object) -> Refusal:
        game_id = getattr(request, "game_id", "")
        where = {"method": self._method} | ({"game_id": game_id} if is_game_id(game_id) else {})
        refusal = as_refusal(error, **where)
        log.debug("call refused", reason=refusal.reason.value, **where)
        self._calls.note(refusal.reason.value, began and perf_counter() - began)
        return refusal
