/** The client for browsers, over gRPC-Web. */

import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { BaseClient, type BaseClientOptions } from "./client.js";
import { baseUrl } from "./connection.js";

export * from "./common.js";

export interface ClientOptions extends BaseClientOptions {
  /** Whether `HOST:PORT` has TLS. A URL says so itself. */
  tls?: boolean | undefined;
}

/** A connection to the gRPC-Web proxy in front of a server, at a URL or `HOST:PORT`. */
export class Client extends BaseClient {
  constructor(address: string, options: ClientOptions = {}) {
    const url = baseUrl(address, Boolean(options.tls));
    super(createGrpcWebTransport({ baseUrl: url, fetch: fetchWithoutEmptyTrailer }), options);
  }
}

/**
 * A refusal may come in the headers alone. Traefik adds an empty trailer frame to it, which Connect
 * would believe instead, and so report a protocol error in place of the status.
 */
const fetchWithoutEmptyTrailer: typeof fetch = async (input, init) => {
  const response = await fetch(input, init);
  if (!response.headers.has("grpc-status")) return response;
  await response.arrayBuffer();
  return new Response("", response);
};
