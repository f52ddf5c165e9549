import { Code } from "@connectrpc/connect";
import type { LiarsDiceError } from "./errors.js";
import { ErrorReason } from "./gen/liarsdice/v1/error_pb.js";

/** Retry and timeout settings. */
export interface Retry {
  /** The maximum number of attempts for a call (default 10). 1 disables retries. */
  attempts: number;
  /** The maximum number of consecutive attempts for a watch that receives nothing (default 30). */
  watchAttempts: number;
  /** The delay before the first retry (default 100). It doubles each time. */
  firstDelayMs: number;
  /** The longest delay between attempts (default 5,000). */
  maxDelayMs: number;
  /** The timeout of each attempt of a call (default 10,000). */
  timeoutMs: number;
  /** A watch reconnects after this long idle (default 60,000). Heartbeats arrive every 25 s. */
  heartbeatTimeoutMs: number;
}

// A timer set for longer than this fires immediately.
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

// The call may have taken effect. A dropped connection can be reported as any of these codes.
const AMBIGUOUS_CODES = new Set([
  Code.Unavailable,
  Code.Internal,
  Code.DeadlineExceeded,
  Code.Canceled,
  Code.Unknown,
]);

// Only a watch gets the second, and it then starts over.
const RETRIED_REASONS = new Set([ErrorReason.RATE_LIMITED, ErrorReason.REVISION_AHEAD]);

/** Exponential backoff over the consecutive failures of one call or watch. */
export class Backoff {
  readonly #maxDelayMs: number;
  readonly #retriesRefusals: boolean;
  #attemptsLeft: number;
  #delayMs: number;
  #outcomeUnknown = false;

  constructor(retry: Retry, attempts: number, { retriesRefusals = true } = {}) {
    this.#retriesRefusals = retriesRefusals;
    this.#maxDelayMs = retry.maxDelayMs;
    this.#attemptsLeft = attempts;
    this.#delayMs = retry.firstDelayMs;
  }

  /** Returns the delay before the next attempt, or throws `error` if it is final. */
  delayAfter(error: LiarsDiceError): number {
    const ambiguous = AMBIGUOUS_CODES.has(error.code);
    this.#outcomeUnknown ||= ambiguous;
    this.#attemptsLeft -= 1;
    const retried = ambiguous || (this.#retriesRefusals && RETRIED_REASONS.has(error.reason));
    if (this.#attemptsLeft < 1 || !retried) {
      error.outcomeUnknown = this.#outcomeUnknown;
      throw error;
    }
    const delayMs = Math.min(this.#delayMs, this.#maxDelayMs);
    this.#delayMs = delayMs * 2;
    // Jitter keeps the clients of a stopped replica from all reconnecting at once.
    return (error.retryAfterMs ?? 0) + (delayMs * (1 + Math.random())) / 2;
  }
}
