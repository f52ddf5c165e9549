import { Code } from "@connectrpc/connect";
import type { LiarsDiceError } from "./errors.js";
import { ErrorReason } from "./gen/liarsdice/v1/error_pb.js";

/** How patient a client is. */
export interface Retry {
  /** Tries for one call: 10. 1 turns retries off. */
  attempts: number;
  /** Tries in a row for a watch that hears nothing: 30. */
  watchAttempts: number;
  /** The first wait between tries, which then doubles: 100. */
  firstDelayMs: number;
  /** The longest wait between tries: 5,000. */
  maxDelayMs: number;
  /** The deadline of each try of a call: 10,000. */
  timeoutMs: number;
  /** The silence after which a watch connects again: 60,000. Heartbeats come every 25 s. */
  heartbeatTimeoutMs: number;
}

// A timer set for longer than this fires at once.
const MAX_TIMER_MS = 2 ** 31 - 1;

export function withDefaults(retry: Partial<Retry> = {}): Retry {
  return {
    attempts: retry.attempts ?? 10,
    watchAttempts: retry.watchAttempts ?? 30,
    firstDelayMs: retry.firstDelayMs ?? 100,
    maxDelayMs: retry.maxDelayMs ?? 5_000,
    timeoutMs: Math.min(Math.ceil(retry.timeoutMs ?? 10_000), MAX_TIMER_MS),
    heartbeatTimeoutMs: Math.min(retry.heartbeatTimeoutMs ?? 60_000, MAX_TIMER_MS),
  };
}

// A cut connection can be any of these, by the transport and the moment.
const AMBIGUOUS_CODES = new Set([
  Code.Unavailable,
  Code.Internal,
  Code.DeadlineExceeded,
  Code.Canceled,
  Code.Unknown,
]);

/** The failures in a row of one call or watch. */
export class Backoff {
  readonly #maxDelayMs: number;
  #attemptsLeft: number;
  #delayMs: number;
  #outcomeUnknown = false;

  constructor(retry: Retry, attempts: number) {
    this.#maxDelayMs = retry.maxDelayMs;
    this.#attemptsLeft = attempts;
    this.#delayMs = retry.firstDelayMs;
  }

  /** Gives the wait before the next try, or throws `error` if there is to be none. */
  delayAfter(error: LiarsDiceError): number {
    const ambiguous = AMBIGUOUS_CODES.has(error.code);
    this.#outcomeUnknown ||= ambiguous;
    this.#attemptsLeft -= 1;
    if (this.#attemptsLeft < 1 || !(ambiguous || error.reason === ErrorReason.RATE_LIMITED)) {
      error.outcomeUnknown = this.#outcomeUnknown;
      throw error;
    }
    const delayMs = Math.min(this.#delayMs, this.#maxDelayMs);
    this.#delayMs = delayMs * 2;
    // The jitter keeps the clients of a stopped replica from all coming back at once.
    return (error.retryAfterMs ?? 0) + (delayMs * (1 + Math.random())) / 2;
  }
}
