package liarsdice

import liarsdice.v1.ChatMessage
import liarsdice.v1.Event
import liarsdice.v1.GameView
import liarsdice.v1.WatchGameResponse

/**
 * Whether an update from [Game.watch] brings only chat or presence. Its view is that of the update
 * before it.
 */
val WatchGameResponse.repeatsView: Boolean
    get() = heartbeat // The server's own heartbeats are hidden, so the field is free.

/** Decides which of a watch's messages the caller sees. */
internal class Updates(private val tracker: ViewTracker, private val includePresence: Boolean) {
    private val pendingEvents = mutableListOf<Event>()
    private val pendingChat = mutableListOf<ChatMessage>()
    private var delivered: WatchGameResponse? = null

    /** The handle's revision when the stream opened, until its first view. */
    private var revisionBefore: Int? = null

    fun openStream() {
        revisionBefore = tracker.revision
    }

    /** Keeps the chat, since the next stream resumes after it. */
    fun startOver() {
        pendingEvents.clear()
        delivered = null
    }

    /** Records a message, and returns the update to deliver, if any. */
    fun advance(message: WatchGameResponse): WatchGameResponse? {
        tracker.sync(message.serverTime, message.connectedSeatsList)
        pendingEvents += message.eventsList
        pendingChat += message.chatList
        if (message.hasView()) checkForLostMoves(message.view)

        val repeats = message.view.revision <= (delivered?.view?.revision ?: 0)
        if (repeats && !isWorthRepeating(message)) return null
        val view = (if (repeats) delivered else message)?.view ?: return null
        // A move's reply can arrive before older stream messages. Their views are skipped, or the
        // caller might move again on an old view, with the new turn number. An ended game has no
        // such risk.
        if (!tracker.record(view) && !view.hasEndTime()) return null
        delivered = message.toBuilder()
            .setView(view)
            .setHeartbeat(repeats)
            .clearEvents()
            .addAllEvents(pendingEvents)
            .clearChat()
            .addAllChat(pendingChat)
            .build()
        pendingEvents.clear()
        pendingChat.clear()
        return delivered
    }

    /** The server cannot tell of lost moves that only this client knew about. */
    private fun checkForLostMoves(view: GameView) {
        val last = delivered?.view
        val rewound = tracker.rewindTo(view, revisionBefore ?: return) ||
            (view.revision == last?.revision && view != last)
        revisionBefore = null
        if (rewound && last != null) startOver()
    }

    private fun isWorthRepeating(message: WatchGameResponse): Boolean {
        if (pendingEvents.isNotEmpty()) return false // A newer view is on its way.
        val seatsChanged = message.connectedSeatsList != delivered?.connectedSeatsList
        return pendingChat.isNotEmpty() || (includePresence && seatsChanged)
    }
}
