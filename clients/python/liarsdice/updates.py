"""Tells the kinds of a watch's updates apart."""

from liarsdice import v1 as pb


def repeats_view(update: pb.WatchGameResponse) -> bool:
    """Whether an update brings only chat or presence, with the view of the update before it."""
    # A watch hides the server's heartbeats, and sets the flag on these updates instead.
    return update.heartbeat
