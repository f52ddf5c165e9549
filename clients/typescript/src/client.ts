import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import {
  type CallOptions,
  type ChangeOptions,
  Connection,
  cleanCredential,
  ensureRequestId,
  type Stub,
} from "./connection.js";
import { CreatedGame } from "./created.js";
import { Game, gameWithToken } from "./game.js";
import type * as service from "./gen/liarsdice/v1/service_pb.js";
import type { GameView } from "./gen/liarsdice/v1/view_pb.js";
import { type Retry, withDefaults } from "./retry.js";
import { viewOf } from "./view-tracker.js";

export interface BaseClientOptions {
  /** An API key or a player's JWT. Without one, the caller is a guest. */
  credential?: string | undefined;
  retry?: Partial<Retry> | undefined;
}

/**
 * A connection to a server, for any number of games. Failed calls throw `LiarsDiceError`.
 * `Client` picks the transport; use this class to supply your own.
 */
export class BaseClient {
  readonly #connection: Connection;
  readonly #credential: string;

  constructor(transport: Transport, options: BaseClientOptions = {}) {
    this.#credential = cleanCredential(options.credential ?? "");
    this.#connection = new Connection(transport, withDefaults(options.retry));
  }

  /** The generated stub on this connection. It adds no credential and does not retry. */
  get stub(): Stub {
    return this.#connection.stub;
  }

  /** Cancels all calls and watches, which then throw an `AbortError`. */
  close(): void {
    this.#connection.close();
  }

  /** Creates a game. It starts immediately unless it has open seats. */
  async createGame(
    request: MessageInitShape<typeof service.CreateGameRequestSchema>,
    options: CallOptions = {},
  ): Promise<CreatedGame> {
    const connection = this.#connection;
    const reply = await connection.call(
      connection.stub.createGame,
      withId(request),
      this.#credential,
      options,
    );
    return new CreatedGame(connection, reply);
  }

  /** Joins a game by its invite code. */
  async joinGame(inviteCode: string, { signal, ...player }: JoinOptions = {}): Promise<Game> {
    const request = withId({ ...player, inviteCode });
    const reply = await this.#connection.call(this.stub.joinGame, request, this.#credential, {
      signal,
    });
    return gameWithToken(this.#connection, viewOf(reply), reply.token);
  }

  /** Joins a game with players who asked for the same pool, rules and size. */
  async quickMatch(
    request: MessageInitShape<typeof service.QuickMatchRequestSchema> = {},
    options: CallOptions = {},
  ): Promise<Game> {
    const connection = this.#connection;
    const reply = await connection.call(
      connection.stub.quickMatch,
      withId(request),
      this.#credential,
      options,
    );
    return gameWithToken(connection, viewOf(reply), reply.token);
  }

  /** Yields public views, newest first, fetching pages as they are needed. */
  async *listGames(
    filter: MessageInitShape<typeof service.ListGamesRequestSchema> = {},
    options: CallOptions = {},
  ): AsyncGenerator<GameView, void> {
    let pageToken = filter.pageToken ?? "";
    do {
      const request = { ...filter, pageToken };
      const page = await this.#connection.call(
        this.stub.listGames,
        request,
        this.#credential,
        options,
      );
      yield* page.games;
      pageToken = page.nextPageToken;
    } while (pageToken);
  }

  /** Returns a handle without calling the server. The credential defaults to the client's. */
  game(gameId: string, as: { credential?: string | undefined; asPlayerId?: string } = {}): Game {
    // An undefined token must not fall back to the client's API key.
    const credential = "credential" in as ? cleanCredential(as.credential ?? "") : this.#credential;
    return new Game(this.#connection, gameId, credential, as.asPlayerId);
  }

  /** Returns a handle for the game that a seat or spectator token belongs to. */
  async resume(token: string, options: CallOptions = {}): Promise<Game> {
    const game = this.game("", { credential: token });
    await game.get(options);
    return game;
  }
}

export interface JoinOptions extends ChangeOptions {
  displayName?: string;
  /** With an API key: the player to seat. */
  asPlayerId?: string;
}

function withId<Request extends { requestId?: string | undefined }>(request: Request): Request {
  return { ...request, requestId: ensureRequestId(request.requestId) };
}
