"""A watch that reconnects when its stream fails."""

from collections.abc import AsyncGenerator, Callable

import grpc

from liarsdice import v1 as pb
from liarsdice._connection import Connection, WatchStream
from liarsdice._view_tracker import ViewTracker
from liarsdice.errors import LiarsDiceError
from liarsdice.retry import Backoff


async def watch(
    connection: Connection,
    tracker: ViewTracker,
    request: pb.WatchGameRequest,
    open_stream: Callable[[pb.WatchGameRequest], WatchStream],
) -> AsyncGenerator[pb.WatchGameResponse, None]:
    """Yields each event once and in order, always together with the view after it."""
    retry = connection.retry
    backoff = Backoff(retry, retry.watch_attempts)
    pending: list[pb.Event] = []
    delivered = pb.GameView()
    while True:
        revision_before = tracker.revision
        stream = open_stream(request)
        try:
            while (message := await stream.read()) is not None:
                backoff = Backoff(retry, retry.watch_attempts)
                tracker.sync_clock(message.server_time)
                if message.events:
                    request.after_revision = message.events[-1].revision
                if message.HasField("view"):
                    view = message.view
                    request.after_revision = view.revision
                    # The server cannot tell of lost moves that only this client knew about.
                    rewound = tracker.rewind_to(view, revision_before) or (
                        view.revision == delivered.revision and view != delivered
                    )
                    revision_before = 0
                    if rewound and delivered.revision:
                        pending, delivered = [], pb.GameView()
                        message.ClearField("events")
                # A move's reply can arrive before older stream messages. Their views are skipped,
                # or the caller might move again on an old view, with the new turn number.
                if not message.HasField("view") or tracker.is_stale(message.view):
                    pending += message.events
                elif message.view.revision > delivered.revision:
                    update = _prepend_events(pending, message) if pending else message
                    pending = []
                    delivered = tracker.record(update.view)
                    yield update
            return
        except grpc.RpcError as error:
            failure = LiarsDiceError.from_rpc_error(error)
        except LiarsDiceError as error:
            failure = error
        except TimeoutError:
            failure = LiarsDiceError(grpc.StatusCode.UNAVAILABLE, "the server's heartbeats stopped")
        finally:
            stream.cancel()
        if delivered.HasField("end_time") and not request.stay_open:
            return  # Only the closing status was lost.
        if failure.reason == pb.ERROR_REASON_REVISION_AHEAD:
            request.ClearField("after_revision")
            pending, delivered = [], pb.GameView()
        await connection.sleep(backoff.delay_after(failure))


def _prepend_events(events: list[pb.Event], message: pb.WatchGameResponse) -> pb.WatchGameResponse:
    update = pb.WatchGameResponse(events=events)
    update.MergeFrom(message)
    return update
