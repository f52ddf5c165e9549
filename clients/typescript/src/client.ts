import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import {
  type CallOptions,
  type ChangeOptions,
  cleanCredential,
  Link,
  orNewId,
  type Stub,
} from "./connection.js";
import { CreatedGame } from "./created.js";
import { Game, seated } from "./game.js";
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
 * `Client` picks the transport; use this class to bring one of your own.
 */
export class BaseClient {
  readonly #link: Link;
  readonly #credential: string;

  constructor(transport: Transport, options: BaseClientOptions = {}) {
    this.#credential = cleanCredential(options.credential ?? "");
    this.#link = new Link(transport, withDefaults(options.retry));
  }

  /** The generated stub on this connection. It adds no credential, and retries nothing. */
  get stub(): Stub {
    return this.#link.stub;
  }

  /** Stops every call and watch, each of which throws an `AbortError`. */
  close(): void {
    this.#link.close();
  }

  /** Lays a table. It starts at once unless it has open seats. */
  async createGame(
    request: MessageInitShape<typeof service.CreateGameRequestSchema>,
    options: CallOptions = {},
  ): Promise<CreatedGame> {
    const link = this.#link;
    const reply = await link.call(link.stub.createGame, withId(request), this.#credential, options);
    return new CreatedGame(link, reply);
  }

  /** Takes a seat by invite code. */
  async joinGame(inviteCode: string, { signal, ...player }: JoinOptions = {}): Promise<Game> {
    const request = withId({ ...player, inviteCode });
    const reply = await this.#link.call(this.stub.joinGame, request, this.#credential, { signal });
    return seated(this.#link, viewOf(reply), reply.token);
  }

  /** Takes a seat among strangers who asked for the same pool, rules and size. */
  async quickMatch(
    request: MessageInitShape<typeof service.QuickMatchRequestSchema> = {},
    options: CallOptions = {},
  ): Promise<Game> {
    const link = this.#link;
    const reply = await link.call(link.stub.quickMatch, withId(request), this.#credential, options);
    return seated(link, viewOf(reply), reply.token);
  }

  /** Yields public views, newest first, and fetches each page when it is reached. */
  async *listGames(
    filter: MessageInitShape<typeof service.ListGamesRequestSchema> = {},
    options: CallOptions = {},
  ): AsyncGenerator<GameView, void> {
    let pageToken = filter.pageToken ?? "";
    do {
      const request = { ...filter, pageToken };
      const page = await this.#link.call(this.stub.listGames, request, this.#credential, options);
      yield* page.games;
      pageToken = page.nextPageToken;
    } while (pageToken);
  }

  /** Makes a handle without a call. It has the client's credential unless given another. */
  game(gameId: string, as: { credential?: string | undefined; asPlayerId?: string } = {}): Game {
    // A token that turns out to be missing must not fall back on the client's API key.
    const credential = "credential" in as ? cleanCredential(as.credential ?? "") : this.#credential;
    return new Game(this.#link, gameId, credential, as.asPlayerId);
  }

  /** Comes back to a game with nothing but a seat or spectator token. */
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
  return { ...request, requestId: orNewId(request.requestId) };
}
