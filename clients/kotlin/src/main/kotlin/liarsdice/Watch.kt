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
    private val link: Connection,
    private val credential: String,
    private val sight: ViewTracker,
    private val request: WatchGameRequest.Builder,
) {
    private var backoff = newBackoff()
    private var shownRevision = 0

    /** Events that wait for a view to go with them. */
    private val held = mutableListOf<Event>()

    fun updates(): Flow<WatchGameResponse> =
        flow { emitAll(link.stub.watchGame(request.build(), authorization(credential))) }
            .failAfterSilence(link.retry.heartbeatTimeout)
            .retryWhen { error, _ ->
                if (error is StatusException) link.waitAfter(backoff, error)
                error is StatusException
            }.mapNotNull { take(it) }

    private fun newBackoff() = Backoff(link.retry, link.retry.watchAttempts)

    /** Moves on past a message, and gives what the user is to get of it. */
    private fun take(message: WatchGameResponse): WatchGameResponse? {
        backoff = newBackoff()
        sight.setClock(message.serverTime)
        held += message.eventsList
        message.eventsList.lastOrNull()?.let { request.afterRevision = it.revision }
        if (!message.hasView()) return null
        val view = message.view
        request.afterRevision = view.revision
        if (view.revision <= shownRevision) return null
        // A move's reply can overtake the stream. A view from before that move would invite a
        // second one, under a turn number that belongs to a later view. A last view invites none.
        if (!sight.show(view) && !view.hasEndTime()) return null
        shownRevision = view.revision
        return message.toBuilder().clearEvents().addAllEvents(held).build().also { held.clear() }
    }
}

/**
 * Unlike `Flow.timeout`, this hands a failure over in its turn, so that a cut stream never cancels
 * a collector that is in the middle of a move.
 */
private fun <T> Flow<T>.failAfterSilence(limit: Duration): Flow<T> = flow {
    val messages = Channel<T>()
    coroutineScope {
        launch {
            this@failAfterSilence.catch { messages.close(it) }.collect(messages::send)
            messages.close()
        }
        while (true) {
            val next = withTimeoutOrNull(limit) { messages.receiveCatching() }
                ?: throw Status.UNAVAILABLE.withDescription(SILENCE).asException()
            next.exceptionOrNull()?.let { throw it }
            if (next.isClosed) break
            emit(next.getOrThrow())
        }
    }
}

private const val SILENCE = "the server's heartbeats stopped"
