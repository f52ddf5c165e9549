/** A watch that outlives its streams. */

import { Code, ConnectError } from "@connectrpc/connect";
import { authorization, type Link } from "./connection.js";
import type { Event } from "./gen/liarsdice/v1/event_pb.js";
import type { WatchGameRequest, WatchGameResponse } from "./gen/liarsdice/v1/service_pb.js";
import type { GameView } from "./gen/liarsdice/v1/view_pb.js";
import { Backoff } from "./retry.js";
import type { Sight } from "./view-tracker.js";

/** What a watch yields: events, and always the view after them. */
export type WatchUpdate = WatchGameResponse & { view: GameView };

export async function* watch(
  link: Link,
  sight: Sight,
  request: WatchGameRequest,
  credential: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<WatchUpdate, void> {
  let held: Event[] = [];
  let shownRevision = 0;
  for await (const message of resuming(link, request, credential, signal)) {
    const { view } = message;
    sight.setClock(message.serverTime);
    held.push(...message.events);
    // A move's reply can overtake the stream. A view from before that move would invite a second
    // one, under a turn number that belongs to a later view.
    if (!view || sight.isPast(view) || view.revision <= shownRevision) continue;
    shownRevision = view.revision;
    const events = held;
    held = [];
    yield { ...message, events, view: sight.show(view) };
  }
}

/** The messages of one stream after another, each taking up where the last was cut. */
async function* resuming(
  link: Link,
  request: WatchGameRequest,
  credential: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<WatchGameResponse, void> {
  const { retry } = link;
  let { afterRevision } = request;
  let ended = false;
  let backoff = new Backoff(retry, retry.watchAttempts);
  for (;;) {
    const step = link.begin(signal);
    const silence = new ConnectError("the server's heartbeats stopped", Code.Unavailable);
    const listen = () => setTimeout(() => step.abort(silence), retry.heartbeatTimeoutMs);
    let timer = listen();
    let failure: unknown;
    try {
      const options = { headers: authorization(credential), signal: step.signal };
      for await (const message of link.stub.watchGame({ ...request, afterRevision }, options)) {
        // The time that the user takes over a message is not the server's silence.
        clearTimeout(timer);
        backoff = new Backoff(retry, retry.watchAttempts);
        afterRevision = message.view?.revision ?? message.events.at(-1)?.revision ?? afterRevision;
        ended ||= Boolean(message.view?.endTime);
        yield message;
        step.signal.throwIfAborted();
        timer = listen();
      }
      return;
    } catch (error) {
      failure = step.signal.reason === silence ? silence : error;
    } finally {
      clearTimeout(timer);
      // Connect leaves a stream open when its reader merely walks away.
      step.abort();
    }
    if (ended && !request.stayOpen) return; // Only the closing status was lost.
    await link.waitAfter(failure, backoff, signal);
  }
}
