package liarsdice

import com.google.protobuf.Timestamp
import liarsdice.v1.GameView
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeMark
import kotlin.time.TimeSource

/** The newest view handed to the user. Moves answer it, so none lands on an unseen bid. */
internal class ViewTracker(first: GameView?) {
    @Volatile
    var view: GameView? = first
        private set

    /** What the server's clock last read, and when by ours. */
    @Volatile
    private var clock: Pair<Duration, TimeMark>? = null

    /** Notes that the user gets this view, and says whether it is the newest. */
    @Synchronized
    fun record(received: GameView): Boolean {
        val newest = received.revision >= (view?.revision ?: 0)
        if (newest) view = received
        return newest
    }

    fun syncClock(serverTime: Timestamp) {
        clock = serverTime.sinceEpoch() to TimeSource.Monotonic.markNow()
    }

    fun timeLeft(): Duration? {
        val turn = view?.turn?.takeIf { it.hasDeadline() } ?: return null
        val now = clock?.let { (serverTime, receivedAt) -> serverTime + receivedAt.elapsedNow() }
            ?: System.currentTimeMillis().milliseconds
        return (turn.deadline.sinceEpoch() - now).coerceAtLeast(Duration.ZERO)
    }
}

private fun Timestamp.sinceEpoch() = seconds.seconds + nanos.nanoseconds
