import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorReason, ErrorReasonSchema } from "./gen/liarsdice/v1/error_pb.js";

// Connect's codes for a reset connection, and for a reply that stops in the middle of a message.
// From the server they would come with a reason.
const TRUNCATED_REPLY_CODES = new Set([Code.Aborted, Code.InvalidArgument]);

/** A call was refused, or never got through. `message` says what to do instead. */
export class LiarsDiceError extends Error {
  override readonly name = "LiarsDiceError";
  readonly code: Code;
  /** UNSPECIFIED for gRPC's own failures, and for a reason that is newer than this client. */
  readonly reason: ErrorReason;
  /** The reason as the server spelled it, such as "STALE_TURN". Empty if it gave none. */
  readonly reasonName: string;
  /** How long a rate limit asks the caller to wait. */
  readonly retryAfterMs: number | undefined;
  /** An attempt got no clear answer, so the call may have taken effect all the same. */
  outcomeUnknown = false;

  private constructor(cause: ConnectError) {
    super(cause.rawMessage, { cause });
    this.reasonName = cause.metadata.get("liarsdice-reason") ?? "";
    this.reason =
      ErrorReasonSchema.values.find((value) => value.localName === this.reasonName)?.number ??
      ErrorReason.UNSPECIFIED;
    this.code =
      !this.reasonName && TRUNCATED_REPLY_CODES.has(cause.code) ? Code.Unavailable : cause.code;
    const wait = cause.metadata.get("liarsdice-retry-after-ms") ?? "";
    this.retryAfterMs = /^\d+$/.test(wait) ? Number(wait) : undefined;
  }

  /** Reads the failure of a call made on the generated stub. */
  static from(error: unknown): LiarsDiceError {
    return error instanceof LiarsDiceError ? error : new LiarsDiceError(ConnectError.from(error));
  }
}
