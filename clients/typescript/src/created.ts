import type { Connection } from "./connection.js";
import { type Game, gameWithToken } from "./game.js";
import type { CreateGameResponse } from "./gen/liarsdice/v1/service_pb.js";
import type { GameView } from "./gen/liarsdice/v1/view_pb.js";
import { viewOf } from "./view-tracker.js";

/** A new game and its tokens. Give each token only to its own player. */
export class CreatedGame {
  readonly gameId: string;
  /** The public view. */
  readonly view: GameView;
  /** The human players' tokens, by seat number. */
  readonly seatTokens: ReadonlyMap<number, string>;
  readonly spectatorToken: string;
  readonly inviteCode: string;
  readonly #connection: Connection;

  constructor(connection: Connection, reply: CreateGameResponse) {
    this.view = viewOf(reply);
    this.gameId = this.view.gameId;
    this.seatTokens = new Map(reply.seatTokens.map(({ seat, token }) => [seat, token]));
    this.spectatorToken = reply.spectatorToken;
    this.inviteCode = reply.inviteCode;
    this.#connection = connection;
  }

  /** Returns a handle that plays a human player's seat. Seats count from 1. */
  seat(seat: number): Game {
    const token = this.seatTokens.get(seat);
    if (token === undefined) throw new RangeError(`no human player was created in seat ${seat}`);
    return gameWithToken(this.#connection, this.view, token);
  }

  /** Returns a handle that sees only the public view. */
  spectator(): Game {
    return gameWithToken(this.#connection, this.view, this.spectatorToken);
  }
}
