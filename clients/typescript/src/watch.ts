/** A watch that reconnects when its stream fails. */

import { Code, ConnectError } from "@connectrpc/connect";
import { authorization, type Connection } from "./connection.js";
import type { Event } from "./gen/liarsdice/v1/event_pb.js";
import type { WatchGameRequest, WatchGameResponse } from "./gen/liarsdice/v1/service_pb.js";
import type { GameView } from "./gen/liarsdice/v1/view_pb.js";
import { Backoff } from "./retry.js";
import type { ViewTracker } from "./view-tracker.js";

/** What a watch yields: events, always with the view after them. */
export type WatchUpdate = WatchGameResponse & { view: GameView };

export async function* watch(
  connection: Connection,
  tracker: ViewTracker,
  request: WatchGameRequest,
  credential: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<WatchUpdate, void> {
  let pending: Event[] = [];
  let deliveredRevision = 0;
  for await (const message of resumingStream(connection, request, credential, signal)) {
    const { view } = message;
    tracker.syncClock(message.serverTime);
    pending.push(...message.events);
    // A move's reply can arrive before older stream messages. Their views are skipped, or the
    // caller might move again on an old view, with the new turn number.
    if (!view || tracker.isStale(view) || view.revision <= deliveredRevision) continue;
    deliveredRevision = view.revision;
    const events = pending;
    pending = [];
    yield { ...message, events, view: tracker.record(view) };
  }
}

/** Yields a watch's messages, reconnecting from the last revision whenever the stream fails. */
async function* resumingStream(
  connection: Connection,
  request: WatchGameRequest,
  credential: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<WatchGameResponse, void> {
  const { retry } = connection;
  let { afterRevision } = request;
  let ended = false;
  let backoff = new Backoff(retry, retry.watchAttempts);
  for (;;) {
    const controller = connection.createController(signal);
    const timeout = new ConnectError("the server's heartbeats stopped", Code.Unavailable);
    const startTimer = () => setTimeout(() => controller.abort(timeout), retry.heartbeatTimeoutMs);
    let timer = startTimer();
    let failure: unknown;
    try {
      const options = { headers: authorization(credential), signal: controller.signal };
      const stream = connection.stub.watchGame({ ...request, afterRevision }, options);
      for await (const message of stream) {
        // Time that the caller spends on a message does not count as idle.
        clearTimeout(timer);
        backoff = new Backoff(retry, retry.watchAttempts);
        afterRevision = message.view?.revision ?? message.events.at(-1)?.revision ?? afterRevision;
        ended ||= Boolean(message.view?.endTime);
        yield message;
        controller.signal.throwIfAborted();
        timer = startTimer();
      }
      return;
    } catch (error) {
      failure = controller.signal.reason === timeout ? timeout : error;
    } finally {
      clearTimeout(timer);
      // Connect does not close a stream when its reader stops iterating.
      controller.abort();
    }
    if (ended && !request.stayOpen) return; // Only the closing status was lost.
    await connection.waitAfter(failure, backoff, signal);
  }
}
