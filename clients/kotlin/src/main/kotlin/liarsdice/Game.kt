package liarsdice

import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import liarsdice.v1.AbortGameRequest
import liarsdice.v1.Bid
import liarsdice.v1.BotLevel
import liarsdice.v1.CallLiarRequest
import liarsdice.v1.CallLiarResponse
import liarsdice.v1.CallSpotOnRequest
import liarsdice.v1.CallSpotOnResponse
import liarsdice.v1.ErrorReason
import liarsdice.v1.Event
import liarsdice.v1.GameView
import liarsdice.v1.GetGameRequest
import liarsdice.v1.GetOddsRequest
import liarsdice.v1.LeaveGameRequest
import liarsdice.v1.ListEventsRequest
import liarsdice.v1.Odds
import liarsdice.v1.ReclaimSeatRequest
import liarsdice.v1.RematchRequest
import liarsdice.v1.RemovePlayerRequest
import liarsdice.v1.RotateSeatTokenRequest
import liarsdice.v1.StartGameRequest
import liarsdice.v1.SubmitBidRequest
import liarsdice.v1.SubmitBidResponse
import liarsdice.v1.WatchGameRequest
import liarsdice.v1.WatchGameResponse
import kotlin.time.Duration

private const val EVENTS_PER_PAGE = 500

/**
 * A game and a credential for it. A [Client] makes these, and they need no closing.
 *
 * A move answers [view] unless it is given a `turnNumber`. Every change gets a random request id
 * unless it is given one, and keeps it through retries.
 *
 * @property credential after joining, the seat's token. Keep it for [Client.resume].
 */
class Game internal constructor(
    private val connection: Connection,
    val gameId: String,
    val credential: String,
    val asPlayerId: String,
    internal val tracker: ViewTracker,
) {
    internal constructor(connection: Connection, view: GameView, token: String) :
        this(connection, view.gameId, token, "", ViewTracker(view))

    /** The newest view that this handle has given out. It never fetches one unasked. */
    val view: GameView
        get() = checkNotNull(tracker.view) { "there is no view yet: get or watch the game first" }

    /** The time until the deadline in [view], by the server's clock. Null if there is none. */
    fun timeLeft(): Duration? = tracker.timeLeft()

    /** Fetches the view. */
    suspend fun get(): GameView {
        val request = GetGameRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .build()
        val reply = connection.call(credential) { getGame(request, it) }
        tracker.syncClock(reply.serverTime)
        return reply.view.also(tracker::record)
    }

    /**
     * Emits the view, then each batch of events with the view after it, until the game ends. It
     * resumes by itself after a cut, so each event comes once and in order.
     *
     * @param afterRevision 0 starts with the whole history.
     * @param stayOpen goes on past the end, to hear of a rematch.
     */
    fun watch(afterRevision: Int? = null, stayOpen: Boolean = false): Flow<WatchGameResponse> =
        flow {
            val request = WatchGameRequest.newBuilder()
                .setGameId(gameId)
                .setAsPlayerId(asPlayerId)
                .setStayOpen(stayOpen)
            afterRevision?.let(request::setAfterRevision)
            emitAll(Watch(connection, credential, tracker, request).updates())
        }

    /** Opens or raises, laying open the faces in [showDice]. */
    suspend fun bid(
        bid: Bid,
        showDice: List<Int> = emptyList(),
        turnNumber: Int? = null,
        requestId: String = "",
    ): SubmitBidResponse {
        val request = SubmitBidRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setTurnNumber(turnNumber ?: view.turn.number)
            .setBid(bid)
            .addAllShowDice(showDice)
            .build()
        return connection.call(credential) {
            submitBid(request, it)
        }.also { tracker.record(it.view) }
    }

    /** Claims that the standing bid is too high. */
    suspend fun callLiar(turnNumber: Int? = null, requestId: String = ""): CallLiarResponse {
        val request = CallLiarRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setTurnNumber(turnNumber ?: view.turn.number)
            .build()
        return connection.call(credential) {
            callLiar(request, it)
        }.also { tracker.record(it.view) }
    }

    /** Claims that the standing bid is exactly right. */
    suspend fun callSpotOn(turnNumber: Int? = null, requestId: String = ""): CallSpotOnResponse {
        val request = CallSpotOnRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setTurnNumber(turnNumber ?: view.turn.number)
            .build()
        return connection.call(credential) {
            callSpotOn(request, it)
        }.also { tracker.record(it.view) }
    }

    /** Gives the chances of up to 200 bids, or with none, of the standing bid. */
    suspend fun odds(bids: List<Bid> = emptyList()): List<Odds> {
        val request = GetOddsRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .addAllBids(bids)
            .build()
        return connection.call(credential) { getOdds(request, it) }.oddsList
    }

    /** Fetches every event so far. */
    suspend fun events(): List<Event> = buildList {
        val request = ListEventsRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setPageSize(EVENTS_PER_PAGE)
        do {
            val page = connection.call(credential) { listEvents(request.build(), it) }
            addAll(page.eventsList)
            request.pageToken = page.nextPageToken
        } while (page.nextPageToken.isNotEmpty())
    }

    /** Gives up the seat. */
    suspend fun leave(requestId: String = "") {
        val request = LeaveGameRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .build()
        try {
            tracker.record(connection.call(credential) { leaveGame(request, it) }.view)
        } catch (error: LiarsDiceException) {
            // Leaving a lobby ends the token, so a try whose reply was lost gets the next refused.
            val ended = error.reason == ErrorReason.ERROR_REASON_BAD_CREDENTIAL
            if (!(ended && error.outcomeUnknown)) throw error
        }
    }

    /** Starts the lobby, with bots in the open seats or without those seats. */
    suspend fun start(
        fillWith: BotLevel = BotLevel.BOT_LEVEL_UNSPECIFIED,
        requestId: String = "",
    ): GameView {
        val request = StartGameRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setFillWith(fillWith)
            .build()
        return connection.call(credential) { startGame(request, it) }.view.also(tracker::record)
    }

    /** Empties a seat. For the host in a lobby, or the platform. */
    suspend fun removePlayer(seat: Int, requestId: String = ""): GameView {
        val request = RemovePlayerRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setSeat(seat)
            .build()
        return connection.call(credential) { removePlayer(request, it) }.view.also(tracker::record)
    }

    /** Takes the seat back from the bot that stands in for it. */
    suspend fun reclaimSeat(requestId: String = ""): GameView {
        val request = ReclaimSeatRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .build()
        return connection.call(credential) { reclaimSeat(request, it) }.view.also(tracker::record)
    }

    /** Opens or joins the game that follows this one, and gives the same seat there. */
    suspend fun rematch(requestId: String = ""): Game {
        val request = RematchRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .build()
        val reply = connection.call(credential) { rematch(request, it) }
        return Game(connection, reply.view, reply.token)
    }

    /** Ends a seat's token and gives the new one. For the platform. */
    suspend fun rotateSeatToken(seat: Int, requestId: String = ""): String {
        val request = RotateSeatTokenRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setSeat(seat)
            .build()
        return connection.call(credential) { rotateSeatToken(request, it) }.token
    }

    /** Ends the game with no winner. For the platform. */
    suspend fun abort(reason: String = "", requestId: String = ""): GameView {
        val request = AbortGameRequest.newBuilder()
            .setGameId(gameId)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .setReason(reason)
            .build()
        return connection.call(credential) { abortGame(request, it) }.view.also(tracker::record)
    }
}
