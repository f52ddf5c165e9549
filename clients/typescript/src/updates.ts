/** Decides which of a watch's messages the caller sees. */

import { equals } from "@bufbuild/protobuf";
import type { Event } from "./gen/liarsdice/v1/event_pb.js";
import type { WatchGameResponse } from "./gen/liarsdice/v1/service_pb.js";
import { type ChatMessage, type GameView, GameViewSchema } from "./gen/liarsdice/v1/view_pb.js";
import type { ViewTracker } from "./view-tracker.js";

/** What a watch yields: events, always with the view after them. */
export type WatchUpdate = WatchGameResponse & { view: GameView };

/** Whether an update brings only chat or presence. Its view is that of the update before it. */
export function repeatsView(update: WatchUpdate): boolean {
  return update.heartbeat; // The server's own heartbeats are hidden, so the field is free.
}

/** The state of one watch, across its streams. */
export class Updates {
  readonly #tracker: ViewTracker;
  readonly #includePresence: boolean;
  #pendingEvents: Event[] = [];
  #pendingChat: ChatMessage[] = [];
  #delivered: GameView | undefined;
  #deliveredSeats = "";
  /** The handle's revision when the stream opened, until its first view. */
  #revisionBefore: number | undefined;

  constructor(tracker: ViewTracker, includePresence: boolean) {
    this.#tracker = tracker;
    this.#includePresence = includePresence;
  }

  openStream(resumes: boolean): void {
    this.#revisionBefore = this.#tracker.revision;
    if (!resumes) this.#startOver();
  }

  /** Records a message, and returns the update to deliver, if any. */
  advance(message: WatchGameResponse): WatchUpdate | undefined {
    this.#tracker.sync(message);
    this.#pendingEvents.push(...message.events);
    this.#pendingChat.push(...message.chat);
    if (message.view) this.#checkForLostMoves(message.view);

    const repeats = (message.view?.revision ?? 0) <= (this.#delivered?.revision ?? 0);
    const view = repeats ? this.#delivered : message.view;
    const seats = message.connectedSeats.join();
    // A move's reply can arrive before older stream messages. Their views are skipped, or the
    // caller might move again on an old view, with the new turn number.
    if (!view || this.#tracker.isStale(view)) return undefined;
    if (repeats && !this.#isWorthRepeating(seats)) return undefined;

    this.#delivered = this.#tracker.record(view);
    this.#deliveredSeats = seats;
    const [events, chat] = [this.#pendingEvents.splice(0), this.#pendingChat.splice(0)];
    return { ...message, view, events, chat, heartbeat: repeats };
  }

  /** The server cannot tell of lost moves that only this client knew about. */
  #checkForLostMoves(view: GameView): void {
    if (this.#revisionBefore === undefined) return;
    const delivered = this.#delivered;
    const rewound =
      this.#tracker.rewindTo(view, this.#revisionBefore) ||
      (view.revision === delivered?.revision && !equals(GameViewSchema, view, delivered));
    this.#revisionBefore = undefined;
    if (rewound && delivered) this.#startOver();
  }

  #isWorthRepeating(seats: string): boolean {
    if (this.#pendingEvents.length > 0) return false; // A newer view is on its way.
    const presenceChanged = this.#includePresence && seats !== this.#deliveredSeats;
    return presenceChanged || this.#pendingChat.length > 0;
  }

  /** Chat is kept, since the next stream resumes after it. */
  #startOver(): void {
    this.#pendingEvents = [];
    this.#delivered = undefined;
  }
}
