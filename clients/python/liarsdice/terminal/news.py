"""Tells what the people do: who comes and goes, who is host, and who wants a rematch."""

from collections.abc import Iterator

from rich.text import Text

from liarsdice import v1 as pb
from liarsdice.terminal.formatting import Formatter

_REMATCH_ANSWERS = {
    pb.REMATCH_STATUS_ACCEPTED: ("accept", "accepts", "the rematch"),
    pb.REMATCH_STATUS_DECLINED: ("do", "does", "not want a rematch"),
    pb.REMATCH_STATUS_EXCLUDED: ("are", "is", "left out of the rematch"),
}


class News:
    """Compares each update with the one before it."""

    def __init__(self) -> None:
        self.offline: set[int] = set()
        """The other people who are in the game, and not connected."""
        self._online: set[int] = set()
        self._view = pb.GameView()
        self._offered = False
        self._answers: dict[int, pb.RematchStatus.ValueType] = {}

    def tell(self, update: pb.WatchGameResponse) -> list[Text]:
        before, fmt = Formatter(self._view), Formatter(update.view)
        self._view = update.view
        lines: list[Text] = []
        for event in update.events:
            lines += self._seat_change(event, before)
            lines += self._rematch(event, fmt)
        lines += self._presence(set(update.connected_seats), before.view.turn.number, fmt)
        host, former = update.view.host_seat, before.view.host_seat
        if host and former and host != former:
            lines.append(Text(f"{fmt.with_verb(host, 'are', 'is')} now the host.", "bold"))
        return lines

    def _seat_change(self, event: pb.Event, before: Formatter) -> Iterator[Text]:
        left = event.HasField("player_left")
        number = event.player_left.seat if left else event.player_joined.seat.seat
        seat = next((seat for seat in before.view.seats if seat.seat == number), None)
        if seat is None:
            return
        self._online.discard(number)
        self.offline.discard(number)
        name = before.name(number)
        if not left:
            if seat.held and not event.player_joined.seat.bot_level:
                yield Text(f"{name} accepts the rematch.")
        elif seat.held or not seat.open:
            yield Text(f"{name} {_departure(event, seat)}.")

    def _rematch(self, event: pb.Event, fmt: Formatter) -> Iterator[Text]:
        if event.HasField("rematch_opened"):
            change: pb.RematchOpened | pb.RematchChanged = event.rematch_opened
            self._answers[event.rematch_opened.seat] = pb.REMATCH_STATUS_ACCEPTED
            yield Text(f"{fmt.with_verb(event.rematch_opened.seat, 'want')} a rematch.")
        elif event.HasField("rematch_changed"):
            change = event.rematch_changed
        else:
            return
        answers = {entry.seat: entry.status for entry in change.seats}
        for seat, status in answers.items():
            if status != self._answers.get(seat) and status in _REMATCH_ANSWERS:
                you, other, rest = _REMATCH_ANSWERS[status]
                yield Text(f"{fmt.with_verb(seat, you, other)} {rest}.")
        if self._offered and not change.game_id:
            yield Text("The offer of a rematch was withdrawn.")
        self._offered, self._answers = bool(change.game_id), answers

    def _presence(self, connected: set[int], turn_before: int, fmt: Formatter) -> Iterator[Text]:
        view = fmt.view
        # A server that does not list even this watch cannot tell who is connected.
        known = view.you.seat in connected and not view.HasField("end_time")
        people = {seat.seat for seat in fmt.people_still_in() if known} - {view.you.seat}
        online, offline = people & connected, people - connected
        for seat in sorted(offline & self._online):
            yield Text(f"{fmt.name(seat)} has disconnected.", "yellow")
        for seat in sorted(online & self.offline):
            yield Text(f"{fmt.name(seat)} has connected.")
        waiting = view.turn.seat in offline & self.offline and view.turn.number != turn_before
        if waiting and not any(seat.away for seat in view.seats if seat.seat == view.turn.seat):
            yield Text(f"Waiting for {fmt.name(view.turn.seat)}, who is offline.", "dim")
        self._online, self.offline = online, offline


def _departure(event: pb.Event, seat: pb.Seat) -> str:
    if event.player_left.reason == pb.OUT_REASON_REMOVED:
        return "was removed"
    if seat.held:
        return "does not want a rematch"
    return "was dropped for being offline" if event.actor == pb.ACTOR_SERVER else "left"
