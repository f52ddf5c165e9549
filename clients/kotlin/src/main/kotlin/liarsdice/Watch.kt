package liarsdice

import io.grpc.Status
import io.grpc.StatusException
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.catch
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.mapNotNull
import kotlinx.coroutines.flow.retryWhen
import kotlinx.coroutines.launch
import kotlinx.coroutines.withTimeoutOrNull
import liarsdice.v1.ErrorReason
import liarsdice.v1.Event
import liarsdice.v1.GameView
import liarsdice.v1.WatchGameRequest
import liarsdice.v1.WatchGameResponse
import kotlin.time.Duration

/** A watch that reconnects when its stream fails. Each collector needs its own. */
internal class Watch(
    private val connection: Connection,
    private val credential: String,
    private val tracker: ViewTracker,
    private val request: WatchGameRequest.Builder,
) {
    private var backoff = newBackoff()
    private var delivered: GameView? = null

    /** The handle's revision when the stream opened, until its first view. */
    private var revisionBefore = 0

    /** The events to deliver with the next view. */
    private val pending = mutableListOf<Event>()

    fun updates(): Flow<WatchGameResponse> = flow { emitAll(openStream()) }
        .failWhenIdle(connection.retry.heartbeatTimeout)
        .retryWhen { error, _ ->
            if (error is StatusException) prepareRetry(error)
            error is StatusException
        }.mapNotNull { advance(it) }

    private fun openStream(): Flow<WatchGameResponse> {
        revisionBefore = tracker.revision
        return connection.stub.watchGame(request.build(), authorization(credential))
    }

    private suspend fun prepareRetry(error: StatusException) {
        if (LiarsDiceException(error).reason == ErrorReason.ERROR_REASON_REVISION_AHEAD) {
            request.clearAfterRevision()
            startOver()
        }
        connection.waitAfter(backoff, error)
    }

    private fun startOver() {
        pending.clear()
        delivered = null
    }

    private fun newBackoff() = Backoff(connection.retry, connection.retry.watchAttempts)

    /** Records a message, and returns the update to deliver, if any. */
    private fun advance(message: WatchGameResponse): WatchGameResponse? {
        backoff = newBackoff()
        tracker.syncClock(message.serverTime)
        pending += message.eventsList
        message.eventsList.lastOrNull()?.let { request.afterRevision = it.revision }
        if (!message.hasView()) return null
        val view = message.view
        request.afterRevision = view.revision
        // The server cannot tell of lost moves that only this client knew about.
        val rewound = tracker.rewindTo(view, revisionBefore) ||
            (view.revision == delivered?.revision && view != delivered)
        revisionBefore = 0
        if (rewound && delivered != null) startOver()
        if (view.revision <= (delivered?.revision ?: 0)) return null
        // A move's reply can arrive before older stream messages. Their views are skipped, or the
        // caller might move again on an old view, with the new turn number. An ended game has no
        // such risk.
        if (!tracker.record(view) && !view.hasEndTime()) return null
        delivered = view
        return message.toBuilder().clearEvents().addAllEvents(pending).build().also {
            pending.clear()
        }
    }
}

/**
 * Unlike `Flow.timeout`, this delivers a failure in order with the messages, so that a broken
 * stream never cancels a collector that is in the middle of a move.
 */
private fun <T> Flow<T>.failWhenIdle(limit: Duration): Flow<T> = flow {
    val messages = Channel<T>()
    coroutineScope {
        launch {
            this@failWhenIdle.catch { messages.close(it) }.collect(messages::send)
            messages.close()
        }
        while (true) {
            val next = withTimeoutOrNull(limit) { messages.receiveCatching() }
                ?: throw Status.UNAVAILABLE.withDescription(HEARTBEAT_TIMEOUT_MESSAGE).asException()
            next.exceptionOrNull()?.let { throw it }
            if (next.isClosed) break
            emit(next.getOrThrow())
        }
    }
}

private const val HEARTBEAT_TIMEOUT_MESSAGE = "the server's heartbeats stopped"
