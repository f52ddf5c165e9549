import type { Connection } from "./connection.js";
import { type Game, gameWithToken } from "./game.js";
import type { CreateGameResponse } from "./gen/liarsdice/v1/service_pb.js";
import type { GameView } from "./gen/liarsdice/v1/view_pb.js";
import { viewOf } from "./view-tracker.js";

/** A new game, and the keys to it. Hand each token only to its player. */
export class CreatedGame {
  readonly gameId: string;
  /** The public view. */
  readonly view: GameView;
  /** By seat. */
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

  /** Makes a handle that plays a person's seat. Seats count from 1. */
  seat(seat: number): Game {
    const token = this.seatTokens.get(seat);
    if (token === undefined) throw new RangeError(`no person was seated in seat ${seat}`);
    return gameWithToken(this.#connection, this.view, token);
  }

  /** Makes a handle that sees the public view. */
  spectator(): Game {
    return gameWithToken(this.#connection, this.view, this.spectatorToken);
  }
}
