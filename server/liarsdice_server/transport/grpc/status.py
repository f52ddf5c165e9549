"""How a refusal, or a fault, reaches the caller."""

import secrets
from typing import Any

import grpc
import structlog
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status

from liarsdice_server.refusal import Reason, Refusal

Context = grpc.aio.ServicerContext[Any, Any]

_REASONS = {
    grpc.StatusCode.INVALID_ARGUMENT: "INVALID_FIELD INVALID_RULES INVALID_BID REQUEST_ID_REUSED",
    grpc.StatusCode.FAILED_PRECONDITION: """
        NOT_YOUR_TURN ILLEGAL_BID NO_STANDING_BID SPOT_ON_NOT_ALLOWED PLAYER_OUT GAME_NOT_STARTED
        GAME_ALREADY_STARTED GAME_OVER GAME_NOT_OVER NOT_ENOUGH_PLAYERS
    """,
    grpc.StatusCode.ABORTED: "STALE_TURN",
    grpc.StatusCode.NOT_FOUND: "GAME_NOT_FOUND INVITE_NOT_FOUND",
    grpc.StatusCode.OUT_OF_RANGE: "REVISION_AHEAD",
    grpc.StatusCode.UNAUTHENTICATED: "BAD_CREDENTIAL",
    grpc.StatusCode.PERMISSION_DENIED: "NOT_ALLOWED",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "RATE_LIMITED SERVER_FULL TOO_MANY_WATCHERS",
    grpc.StatusCode.UNAVAILABLE: "SHUTTING_DOWN STORE_UNAVAILABLE",
    grpc.StatusCode.INTERNAL: "INTERNAL",
}
STATUS = {Reason(name): code for code, names in _REASONS.items() for name in names.split()}

log = structlog.get_logger()


def as_refusal(error: Exception, **where: str) -> Refusal:
    """A fault's text stays in the log, since it could hold anything."""
    if isinstance(error, Refusal):
        return error
    fault_id = secrets.token_hex(6)
    log.error("call failed", fault_id=fault_id, exc_info=error, **where)
    return Refusal(Reason.INTERNAL, f"the server failed; its log has more under {fault_id}")


def status_number(refusal: Refusal) -> int:
    return STATUS[refusal.reason].value[0]


def refuse(context: Context, refusal: Refusal) -> None:
    """Sets the status that the call ends with when its handler returns."""
    status = Status(code=status_number(refusal), message=refusal.message)
    status.details.add().Pack(ErrorInfo(reason=refusal.reason, domain="liarsdice"))
    trailers: list[tuple[str, str | bytes]] = [("liarsdice-reason", refusal.reason.value)]
    if refusal.retry_after is not None:
        milliseconds = int(refusal.retry_after * 1000) + 1
        retry = RetryInfo()
        retry.retry_delay.FromMilliseconds(milliseconds)
        status.details.add().Pack(retry)
        trailers.append(("liarsdice-retry-after-ms", str(milliseconds)))
    trailers.append(("grpc-status-details-bin", status.SerializeToString()))
    context.set_code(STATUS[refusal.reason])
    context.set_details(refusal.message)
    context.set_trailing_metadata(trailers)
