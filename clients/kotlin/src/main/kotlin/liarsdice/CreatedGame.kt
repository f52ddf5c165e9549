package liarsdice

import liarsdice.v1.CreateGameResponse
import liarsdice.v1.GameView

/** A new game and its tokens. Give each token only to its own player. */
class CreatedGame internal constructor(
    private val connection: Connection,
    reply: CreateGameResponse,
) {
    /** The public view. */
    val view: GameView = reply.view
    val gameId: String = view.gameId

    /** A token for each human player's seat. Seats count from 1. */
    val seatTokens: Map<Int, String> = reply.seatTokensList.associate { it.seat to it.token }
    val spectatorToken: String = reply.spectatorToken

    /** Empty unless there are open seats. */
    val inviteCode: String = reply.inviteCode

    /** Returns a handle that plays a human player's seat. */
    fun seat(seat: Int): Game {
        val token = requireNotNull(seatTokens[seat]) { "no human player was created in seat $seat" }
        return Game(connection, view, token)
    }

    /** Returns a handle that sees only the public view. */
    fun spectator(): Game = Game(connection, view, spectatorToken)
}
