import com.google.protobuf.Duration
import liarsdice.Client
import liarsdice.legalBids
import liarsdice.v1.BotLevel
import liarsdice.v1.Player
import liarsdice.v1.Timing
import kotlin.random.Random

/** Plays a game against two bots, using only the legal moves. */
suspend fun main(args: Array<String>) {
    val address = requireNotNull(args.singleOrNull()) { "pass the server's HOST:PORT" }
    val me = Player.newBuilder().setDisplayName("Kodee").build()
    val bot = Player.newBuilder().setBotLevel(BotLevel.BOT_LEVEL_EASY).build()
    val noWait = Duration.getDefaultInstance()
    val timing = Timing.newBuilder().setBotDelay(noWait).setRevealPause(noWait).build()

    Client(address).use { client ->
        val game = client.createGame(listOf(me, bot, bot), timing = timing).seat(1)
        // The bots may have played whole rounds already, so ask for the history too.
        game.watch(afterRevision = 0).collect { update ->
            for (event in update.eventsList.filter { it.hasCupsRevealed() }) {
                with(event.cupsRevealed) {
                    println("Round $round: seat $callerSeat called seat $bidderSeat.")
                }
            }
            val legal = update.view.you.legal
            val bids = legalBids(legal)
            when {
                legal.canCallLiar && (bids.isEmpty() || Random.nextInt(3) == 0) -> game.callLiar()
                bids.isNotEmpty() -> game.bid(bids.first())
            }
        }
        println("Seat ${game.view.winnerSeat} wins.")
    }
}
