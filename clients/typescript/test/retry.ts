import type { Retry } from "liarsdice";

/** Short delays and high limits, so that no test races a timeout. */
export const TEST_RETRY: Retry = {
  attempts: 3000,
  watchAttempts: 3000,
  firstDelayMs: 10,
  maxDelayMs: 50,
  timeoutMs: 120_000,
  heartbeatTimeoutMs: 120_000,
};
