package liarsdice

import io.grpc.Status
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.flow.toList
import liarsdice.v1.ChatMessage
import liarsdice.v1.WatchGameResponse
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import kotlin.time.Duration.Companion.milliseconds

class ChatTest {
    private fun WatchGameResponse.seats(vararg seats: Int) = toBuilder()
        .addAllConnectedSeats(seats.asList())
        .setHeartbeat(!hasView() && eventsCount == 0)
        .build()

    private fun WatchGameResponse.chat(vararg numbers: Int) = toBuilder()
        .addAllChat(numbers.map { ChatMessage.newBuilder().setNumber(it).build() })
        .build()

    private suspend fun Flow<WatchGameResponse>.described() = map { update ->
        val view = "${if (update.repeatsView) "repeat" else "view"} ${update.view.revision}"
        val events = update.eventsList.map { it.revision }
        val chat = update.chatList.map { it.number }
        "$view, events $events, chat $chat, seats ${update.connectedSeatsList.toList()}"
    }.toList()

    private val streams = listOf(
        listOf(
            watchMessage(1).seats(1).chat(1, 2),
            watchMessage(1).seats(1).chat(3),
            watchMessage(null).seats(1),
            watchMessage(null).seats(1, 2),
            watchMessage(null, 2).seats(1, 2).chat(4),
        ),
        listOf(watchMessage(2).seats(1, 2)),
        listOf(watchMessage(2).seats(2), watchMessage(null, 3).seats(2).chat(5)),
        // The store has lost a move, and all but two lines of chat.
        listOf(watchMessage(2).seats(2).chat(3)),
        listOf(watchMessage(2).seats(2)),
    )

    @Test
    fun `chat and presence survive reconnects and starting over`() = FakeServer(onWatch = {
        streams[it - 1].forEach { message -> emit(message) }
        if (it == 3) refuse(Status.OUT_OF_RANGE, "REVISION_AHEAD")
        if (it < streams.size) refuse(Status.UNAVAILABLE, "SHUTTING_DOWN")
    }).test {
        val expected = listOf(
            "view 1, events [], chat [1, 2], seats [1]",
            "repeat 1, events [], chat [3], seats [1]",
            "repeat 1, events [], chat [], seats [1, 2]",
            "view 2, events [2], chat [4], seats [1, 2]",
            "repeat 2, events [], chat [], seats [2]",
            "view 2, events [], chat [5, 3], seats [2]",
        )
        assertEquals(expected, game.watch(includePresence = true, afterChat = 0).described())
        assertEquals(listOf(0, 4, 4, 5, 3), watches.map { it.afterChat })
        assertTrue(watches.all { it.hasAfterChat() && it.includePresence })
    }

    @Test
    fun `a program that moves on every update moves once`() = FakeServer(onWatch = {
        emit(watchMessage(1).seats(1))
        emit(watchMessage(1).seats(1).chat(1))
        emit(watchMessage(1).seats(1, 2))
        emit(watchMessage(2, 2).seats(1, 2))
    }).test {
        val updates = game.watch(includePresence = true, afterChat = 0)
            .onEach { if (it.view.revision == 1) game.bid(sumBid(7)) }
            .described()
        assertEquals(listOf(10), bids.map { it.turnNumber })
        val expected = listOf(
            "view 1, events [], chat [], seats [1]",
            "view 2, events [2], chat [1], seats [1, 2]",
        )
        assertEquals(expected, updates)
    }

    @Test
    fun `a plain watch emits no repeats, and still tracks who is connected`() =
        FakeServer(onWatch = {
            emit(watchMessage(1).seats(1))
            emit(watchMessage(null).seats(1, 2))
        }).test {
            assertEquals(emptyList(), game.connectedSeats)
            assertEquals(listOf("view 1, events [], chat [], seats [1]"), game.watch().described())
            assertFalse(watches[0].hasAfterChat() || watches[0].includePresence)
            assertEquals(listOf(1, 2), game.connectedSeats)
            game.get()
            assertEquals(listOf(2), game.connectedSeats)
        }

    @Test
    fun `chat is retried after a lost reply, but not after a rate limit`() = FakeServer(onChat = {
        if (it == 1) refuse(Status.UNAVAILABLE, "SHUTTING_DOWN")
        if (it == 2) refuse(Status.RESOURCE_EXHAUSTED, "RATE_LIMITED", retryAfter = "700")
    }).test {
        val failure = assertFailsWith<LiarsDiceException> { game.sendChat("hello") }
        assertEquals(700.milliseconds, failure.retryAfter)
        val (first, second) = chats.map { it.requestId }
        assertTrue(first.isNotEmpty())
        assertEquals(first, second)
    }
}
