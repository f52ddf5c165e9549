package liarsdice

import io.grpc.ChannelCredentials
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import liarsdice.v1.CreateGameRequest
import liarsdice.v1.GameServiceGrpcKt.GameServiceCoroutineStub
import liarsdice.v1.GameState
import liarsdice.v1.GameView
import liarsdice.v1.JoinGameRequest
import liarsdice.v1.ListGamesRequest
import liarsdice.v1.Player
import liarsdice.v1.QuickMatchRequest
import liarsdice.v1.Rules
import liarsdice.v1.Timing

/**
 * A connection to a server at `host:port`, for any number of games and coroutines. A call that is
 * refused or cannot reach the server throws [LiarsDiceException].
 *
 * @param credential an API key or a player's JWT. Without one, the caller is a guest.
 * @param tls `TlsChannelCredentials.create()` for a server with a public certificate.
 */
class Client(
    address: String,
    credential: String = "",
    tls: ChannelCredentials? = null,
    retry: Retry = Retry(),
) : AutoCloseable {
    private val credential = cleanCredential(credential)
    private val connection = Connection(address, tls, retry)

    /** The generated stub on this connection. It adds no credential and does not retry. */
    val stub: GameServiceCoroutineStub get() = connection.stub

    /** Closes the connection. Calls and watches in progress throw [IllegalStateException]. */
    override fun close() = connection.close()

    /** Creates a game. It starts immediately unless it has open seats. */
    suspend fun createGame(
        seats: List<Player> = emptyList(),
        rules: Rules = Rules.getDefaultInstance(),
        openSeats: Int = 0,
        timing: Timing = Timing.getDefaultInstance(),
        firstSeat: Int = 0,
        labels: Map<String, String> = emptyMap(),
        seed: String = "",
        requestId: String = "",
    ): CreatedGame {
        val request = CreateGameRequest.newBuilder()
            .addAllSeats(seats)
            .setRules(rules)
            .setOpenSeats(openSeats)
            .setTiming(timing)
            .setFirstSeat(firstSeat)
            .putAllLabels(labels)
            .setSeed(seed)
            .setRequestId(ensureRequestId(requestId))
            .build()
        return CreatedGame(connection, connection.call(credential) { createGame(request, it) })
    }

    /** Joins a game by its invite code. */
    suspend fun joinGame(
        inviteCode: String,
        displayName: String = "",
        asPlayerId: String = "",
        requestId: String = "",
    ): Game {
        val request = JoinGameRequest.newBuilder()
            .setInviteCode(inviteCode)
            .setDisplayName(displayName)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .build()
        val reply = connection.call(credential) { joinGame(request, it) }
        return Game(connection, reply.view, reply.token)
    }

    /** Joins a game with players who asked for the same pool, rules and size. */
    suspend fun quickMatch(
        rules: Rules = Rules.getDefaultInstance(),
        seatCount: Int = 0,
        pool: String = "",
        displayName: String = "",
        asPlayerId: String = "",
        requestId: String = "",
    ): Game {
        val request = QuickMatchRequest.newBuilder()
            .setRules(rules)
            .setSeatCount(seatCount)
            .setPool(pool)
            .setDisplayName(displayName)
            .setAsPlayerId(asPlayerId)
            .setRequestId(ensureRequestId(requestId))
            .build()
        val reply = connection.call(credential) { quickMatch(request, it) }
        return Game(connection, reply.view, reply.token)
    }

    /** Emits public views, newest first, fetching pages as they are needed. */
    fun listGames(
        state: GameState = GameState.GAME_STATE_UNSPECIFIED,
        asPlayerId: String = "",
        pageSize: Int = 0,
    ): Flow<GameView> = flow {
        val request = ListGamesRequest.newBuilder()
            .setState(state)
            .setAsPlayerId(asPlayerId)
            .setPageSize(pageSize)
        do {
            val page = connection.call(credential) { listGames(request.build(), it) }
            page.gamesList.forEach { emit(it) }
            request.pageToken = page.nextPageToken
        } while (page.nextPageToken.isNotEmpty())
    }

    /** Returns a handle without calling the server. The credential defaults to the client's. */
    fun game(gameId: String, credential: String = this.credential, asPlayerId: String = ""): Game =
        Game(connection, gameId, cleanCredential(credential), asPlayerId, ViewTracker(null))

    /** Returns a handle for the game that a seat or spectator token belongs to. */
    suspend fun resume(token: String): Game {
        val withoutId = game("", token)
        return Game(connection, withoutId.get().gameId, withoutId.credential, "", withoutId.tracker)
    }
}
