/** A watch that reconnects when its stream fails. */

import { equals } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { authorization, type Connection } from "./connection.js";
import { LiarsDiceError } from "./errors.js";
import { ErrorReason } from "./gen/liarsdice/v1/error_pb.js";
import type { Event } from "./gen/liarsdice/v1/event_pb.js";
import type { WatchGameRequest, WatchGameResponse } from "./gen/liarsdice/v1/service_pb.js";
import { type GameView, GameViewSchema } from "./gen/liarsdice/v1/view_pb.js";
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
  let delivered: GameView | undefined;
  let revisionBefore = 0;
  const startOver = () => {
    pending = [];
    delivered = undefined;
  };
  const onOpen = (resumes: boolean) => {
    revisionBefore = tracker.revision;
    if (!resumes) startOver();
  };
  for await (const message of resumingStream(connection, request, credential, signal, onOpen)) {
    const { view } = message;
    tracker.syncClock(message.serverTime);
    pending.push(...message.events);
    if (!view) continue;
    // The server cannot tell of lost moves that only this client knew about.
    const rewound =
      tracker.rewindTo(view, revisionBefore) ||
      (view.revision === delivered?.revision && !equals(GameViewSchema, view, delivered));
    revisionBefore = 0;
    if (rewound && delivered) startOver();
    // A move's reply can arrive before older stream messages. Their views are skipped, or the
    // caller might move again on an old view, with the new turn number.
    if (tracker.isStale(view) || view.revision <= (delivered?.revision ?? 0)) continue;
    delivered = view;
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
  onOpen: (resumes: boolean) => void,
): AsyncGenerator<WatchGameResponse, void> {
  const { retry } = connection;
  let { afterRevision } = request;
  let ended = false;
  let backoff = new Backoff(retry, retry.watchAttempts);
  for (;;) {
    onOpen(afterRevision !== undefined);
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
    const { reason } = LiarsDiceError.from(failure);
    if (reason === ErrorReason.REVISION_AHEAD) afterRevision = undefined;
  }
}
