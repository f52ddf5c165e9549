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
import liarsdice.v1.Event
import liarsdice.v1.WatchGameRequest
import liarsdice.v1.WatchGameResponse
import kotlin.time.Duration

/** A watch that outlives its streams. Each collector needs its own. */
internal class Watch(
    private val connection: Connection,
    private val credential: String,
    private val tracker: ViewTracker,
    private val request: WatchGameRequest.Builder,
) {
    private var backoff = newBackoff()
    private var deliveredRevision = 0

    /** Events that wait for a view to go with them. */
    private val pending = mutableListOf<Event>()

    fun updates(): Flow<WatchGameResponse> =
        flow { emitAll(connection.stub.watchGame(request.build(), authorization(credential))) }
            .failWhenIdle(connection.retry.heartbeatTimeout)
            .retryWhen { error, _ ->
                if (error is StatusException) connection.waitAfter(backoff, error)
                error is StatusException
            }.mapNotNull { advance(it) }

    private fun newBackoff() = Backoff(connection.retry, connection.retry.watchAttempts)

    /** Moves on past a message, and gives what the user is to get of it. */
    private fun advance(message: WatchGameResponse): WatchGameResponse? {
        backoff = newBackoff()
        tracker.syncClock(message.serverTime)
        pending += message.eventsList
        message.eventsList.lastOrNull()?.let { request.afterRevision = it.revision }
        if (!message.hasView()) return null
        val view = message.view
        request.afterRevision = view.revision
        if (view.revision <= deliveredRevision) return null
        // A move's reply can overtake the stream. A view from before that move would invite a
        // second one, under a turn number that belongs to a later view. A last view invites none.
        if (!tracker.record(view) && !view.hasEndTime()) return null
        deliveredRevision = view.revision
        return message.toBuilder().clearEvents().addAllEvents(pending).build().also {
            pending.clear()
        }
    }
}

/**
 * Unlike `Flow.timeout`, this hands a failure over in its turn, so that a cut stream never cancels
 * a collector that is in the middle of a move.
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
