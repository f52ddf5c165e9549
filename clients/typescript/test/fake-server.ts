import { once } from "node:events";
import * as http2 from "node:http2";
import type { AddressInfo, Server, Socket } from "node:net";
import type { TestContext } from "node:test";
import { type Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { Client, type ClientOptions, GameService } from "liarsdice";
import { TEST_RETRY } from "./retry.js";

/** Starts `server` for the duration of a test, and returns its address. */
export async function listen(test: TestContext, server: Server) {
  const sockets: Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Returns a client of a real gRPC server that implements only `methods`. */
export async function clientOf(
  test: TestContext,
  methods: Partial<ServiceImpl<typeof GameService>>,
  options: ClientOptions = {},
): Promise<Client> {
  const adapter = connectNodeAdapter({ routes: (router) => router.service(GameService, methods) });
  return connect(test, await listen(test, http2.createServer(adapter)), options);
}

export function connect(test: TestContext, address: string, options: ClientOptions = {}): Client {
  const client = new Client(address, { ...options, retry: { ...TEST_RETRY, ...options.retry } });
  test.after(() => client.close());
  return client;
}

export function refusal(code: Code, reason: string, trailers = {}): ConnectError {
  return new ConnectError("do something else", code, { "liarsdice-reason": reason, ...trailers });
}

/** A view in which the turn's number is ten times the revision. */
export function viewAt(revision: number) {
  return { gameId: "game", revision, turn: { number: revision * 10 } };
}

/** A promise, and the function that fulfils it. */
export function deferred(): [Promise<void>, () => void] {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return [opened, open];
}
