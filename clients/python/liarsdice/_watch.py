"""A watch that outlives its streams."""

from collections.abc import AsyncGenerator, Callable

import grpc

from liarsdice import v1 as pb
from liarsdice._connection import Link, WatchStream
from liarsdice._view_tracker import Sight
from liarsdice.errors import LiarsDiceError
from liarsdice.retry import Backoff


async def watch(
    link: Link,
    sight: Sight,
    request: pb.WatchGameRequest,
    open_stream: Callable[[pb.WatchGameRequest], WatchStream],
) -> AsyncGenerator[pb.WatchGameResponse, None]:
    """Yields each event once and in order, always together with the view after it."""
    retry = link.retry
    backoff = Backoff(retry, retry.watch_attempts)
    held: list[pb.Event] = []
    shown = pb.GameView()
    while True:
        stream = open_stream(request)
        try:
            while (message := await stream.read(retry.heartbeat_timeout)) is not None:
                backoff = Backoff(retry, retry.watch_attempts)
                sight.set_clock(message.server_time)
                if message.events:
                    request.after_revision = message.events[-1].revision
                if message.HasField("view"):
                    request.after_revision = message.view.revision
                # A move's reply can overtake the stream. A view from before that move would invite
                # a second one, under a turn number that belongs to a later view.
                if not message.HasField("view") or sight.is_past(message.view):
                    held += message.events
                elif message.view.revision > shown.revision:
                    update = _after(held, message) if held else message
                    held = []
                    shown = sight.show(update.view)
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
        if shown.HasField("end_time") and not request.stay_open:
            return  # Only the closing status was lost.
        await link.sleep(backoff.delay_after(failure))


def _after(events: list[pb.Event], message: pb.WatchGameResponse) -> pb.WatchGameResponse:
    update = pb.WatchGameResponse(events=events)
    update.MergeFrom(message)
    return update
