package liarsdice

import liarsdice.v1.CreateGameResponse
import liarsdice.v1.GameView

/** A new game, and the keys to it. Hand each token only to its player. */
class CreatedGame internal constructor(
    private val connection: Connection,
    reply: CreateGameResponse,
) {
    /** The public view. */
    val view: GameView = reply.view
    val gameId: String = view.gameId

    /** A token for each person's seat. Seats count from 1. */
    val seatTokens: Map<Int, String> = reply.seatTokensList.associate { it.seat to it.token }
    val spectatorToken: String = reply.spectatorToken

    /** Empty unless there are open seats. */
    val inviteCode: String = reply.inviteCode

    /** Makes a handle that plays a person's seat. */
    fun seat(seat: Int): Game {
        val token = requireNotNull(seatTokens[seat]) { "no person was seated in seat $seat" }
        return Game(connection, view, token)
    }

    /** Makes a handle that sees the public view. */
    fun spectator(): Game = Game(connection, view, spectatorToken)
}
