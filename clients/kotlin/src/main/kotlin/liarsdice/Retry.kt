package liarsdice

import io.grpc.Status.Code
import liarsdice.v1.ErrorReason
import kotlin.random.Random
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds

/**
 * How patient a client is.
 *
 * @property attempts tries for one call. 1 turns retries off.
 * @property watchAttempts tries in a row for a watch that hears nothing.
 * @property firstDelay the wait before the second try, which then doubles up to [maxDelay].
 * @property timeout the deadline of each try of a call.
 * @property heartbeatTimeout the silence after which a watch connects again. Heartbeats come every
 *   25 s.
 */
data class Retry(
    val attempts: Int = 10,
    val watchAttempts: Int = 30,
    val firstDelay: Duration = 100.milliseconds,
    val maxDelay: Duration = 5.seconds,
    val timeout: Duration = 10.seconds,
    val heartbeatTimeout: Duration = 60.seconds,
)

// A cut connection is usually UNAVAILABLE, but proxies and stopping servers also give the last two.
private val AMBIGUOUS_CODES =
    setOf(Code.UNAVAILABLE, Code.INTERNAL, Code.DEADLINE_EXCEEDED, Code.CANCELLED, Code.UNKNOWN)

/** The failures in a row of one call or watch. */
internal class Backoff(private val retry: Retry, private var attemptsLeft: Int) {
    private var nextDelay = retry.firstDelay
    private var outcomeUnknown = false

    /** Gives the wait before the next try, or throws [failure] if there is to be none. */
    fun delayAfter(failure: LiarsDiceException): Duration {
        val ambiguous = failure.code in AMBIGUOUS_CODES
        val limited = failure.reason == ErrorReason.ERROR_REASON_RATE_LIMITED
        outcomeUnknown = outcomeUnknown || ambiguous
        attemptsLeft--
        if (attemptsLeft < 1 || !(ambiguous || limited)) {
            failure.outcomeUnknown = outcomeUnknown
            throw failure
        }
        val delay = minOf(nextDelay, retry.maxDelay)
        nextDelay = delay * 2
        // The jitter keeps the clients of a stopped replica from all coming back at once.
        return (failure.retryAfter ?: Duration.ZERO) + delay * Random.nextDouble(0.5, 1.0)
    }
}
