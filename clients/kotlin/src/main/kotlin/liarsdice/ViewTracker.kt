package liarsdice

import com.google.protobuf.Timestamp
import liarsdice.v1.GameView
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeMark
import kotlin.time.TimeSource

/** Tracks the latest view returned to the caller. Moves use its turn number by default. */
internal class ViewTracker(first: GameView?) {
    @Volatile
    var view: GameView? = first
        private set

    /** The latest server time, and the local time at which it was received. */
    @Volatile
    private var clock: Pair<Duration, TimeMark>? = null

    /** Stores the view unless it is older than the latest, and returns whether it did. */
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
