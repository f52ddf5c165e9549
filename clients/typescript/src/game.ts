import { create } from "@bufbuild/protobuf";
import type { CallOptions as StubOptions } from "@connectrpc/connect";
import { type CallOptions, type ChangeOptions, type Link, orNewId } from "./connection.js";
import { LiarsDiceError } from "./errors.js";
import { ErrorReason } from "./gen/liarsdice/v1/error_pb.js";
import type { Event } from "./gen/liarsdice/v1/event_pb.js";
import type { Bid } from "./gen/liarsdice/v1/rules_pb.js";
import { type Odds, WatchGameRequestSchema } from "./gen/liarsdice/v1/service_pb.js";
import type { BotLevel, GameView } from "./gen/liarsdice/v1/view_pb.js";
import { Sight, viewOf } from "./view-tracker.js";
import { type WatchUpdate, watch } from "./watch.js";

export interface MoveOptions extends ChangeOptions {
  /** The turn that the move answers. That of `Game.view` unless given. */
  turnNumber?: number | undefined;
}

export interface BidOptions extends MoveOptions {
  /** Faces of hidden dice to lay open, when `you.legal.canShowDice`. */
  showDice?: number[];
}

export interface WatchOptions extends CallOptions {
  /** The last revision that you have. 0 starts with the whole history. */
  afterRevision?: number | undefined;
  /** Go on past the end, to hear of a rematch. */
  stayOpen?: boolean;
}

/** What a move brought about, and the view as it is now. */
export interface MoveResult {
  view: GameView;
  events: Event[];
}

/** A game and a credential for it. A `Client` makes these, and they need no closing. */
export class Game {
  readonly asPlayerId: string;
  readonly #gameId: string;
  readonly #credential: string;
  readonly #link: Link;
  readonly #sight: Sight;

  constructor(link: Link, gameId: string, credential: string, asPlayerId = "", view?: GameView) {
    this.#gameId = gameId;
    this.asPlayerId = asPlayerId;
    this.#credential = credential;
    this.#link = link;
    this.#sight = new Sight(view);
  }

  /** A handle that was made from a token alone has this from its view. */
  get gameId(): string {
    return this.#gameId || this.#sight.gameId;
  }

  /** After joining, this is the seat's token. Keep it for `Client.resume`. */
  get credential(): string {
    return this.#credential;
  }

  /** The newest view that this handle has given out. It never fetches one unasked. */
  get view(): GameView {
    return this.#sight.view;
  }

  /** The time until the deadline in `view`, by the server's clock, if there is one. */
  secondsLeft(): number | undefined {
    return this.#sight.secondsLeft();
  }

  /** Fetches the view. */
  async get(options: CallOptions = {}): Promise<GameView> {
    const reply = await this.#call(this.#link.stub.getGame, this.#about(), options);
    this.#sight.setClock(reply.serverTime);
    return this.#show(reply);
  }

  /**
   * Yields the view, then each batch of events with the view after it, until the game ends. It
   * resumes by itself after a cut.
   */
  watch({ signal, ...from }: WatchOptions = {}): AsyncGenerator<WatchUpdate, void> {
    const request = create(WatchGameRequestSchema, { ...from, ...this.#about() });
    return watch(this.#link, this.#sight, request, this.#credential, signal);
  }

  /** Opens or raises. */
  async bid(bid: Bid, options: BidOptions = {}): Promise<MoveResult> {
    const request = { ...this.#move(options), bid, showDice: options.showDice ?? [] };
    return this.#moved(await this.#call(this.#link.stub.submitBid, request, options));
  }

  /** Claims that the standing bid is too high. */
  async callLiar(options: MoveOptions = {}): Promise<MoveResult> {
    return this.#moved(await this.#call(this.#link.stub.callLiar, this.#move(options), options));
  }

  /** Claims that the standing bid is exactly right. */
  async callSpotOn(options: MoveOptions = {}): Promise<MoveResult> {
    return this.#moved(await this.#call(this.#link.stub.callSpotOn, this.#move(options), options));
  }

  /** Gives the chances of up to 200 bids, or with none, of the standing bid. */
  async odds(bids: Bid[] = [], options: CallOptions = {}): Promise<Odds[]> {
    return (await this.#call(this.#link.stub.getOdds, { ...this.#about(), bids }, options)).odds;
  }

  /** Fetches every event so far. */
  async events(options: CallOptions = {}): Promise<Event[]> {
    const events: Event[] = [];
    let pageToken = "";
    do {
      const request = { ...this.#about(), pageSize: 500, pageToken };
      const page = await this.#call(this.#link.stub.listEvents, request, options);
      events.push(...page.events);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return events;
  }

  /** Gives up the seat. */
  async leave(options: ChangeOptions = {}): Promise<void> {
    try {
      this.#show(await this.#call(this.#link.stub.leaveGame, this.#change(options), options));
    } catch (error) {
      // Leaving a lobby ends the token, so a try whose reply was lost gets the next refused.
      const gone = error instanceof LiarsDiceError && error.reason === ErrorReason.BAD_CREDENTIAL;
      if (!(gone && error.outcomeUnknown)) throw error;
    }
  }

  /** Starts the lobby, with bots in the open seats or without those seats. */
  async start(options: ChangeOptions & { fillWith?: BotLevel } = {}): Promise<GameView> {
    const request = { ...this.#change(options), fillWith: options.fillWith };
    return this.#show(await this.#call(this.#link.stub.startGame, request, options));
  }

  /** Empties a seat. For the host in a lobby, or the platform. */
  async removePlayer(seat: number, options: ChangeOptions = {}): Promise<GameView> {
    const request = { ...this.#change(options), seat };
    return this.#show(await this.#call(this.#link.stub.removePlayer, request, options));
  }

  /** Takes the seat back from the bot that stands in for it. */
  async reclaimSeat(options: ChangeOptions = {}): Promise<GameView> {
    const request = this.#change(options);
    return this.#show(await this.#call(this.#link.stub.reclaimSeat, request, options));
  }

  /** Opens or joins the game that follows this one, and gives the same seat there. */
  async rematch(options: ChangeOptions = {}): Promise<Game> {
    const reply = await this.#call(this.#link.stub.rematch, this.#change(options), options);
    return seated(this.#link, viewOf(reply), reply.token);
  }

  /** Ends a seat's token and gives the new one. For the platform. */
  async rotateSeatToken(seat: number, options: ChangeOptions = {}): Promise<string> {
    const request = { ...this.#change(options), seat };
    return (await this.#call(this.#link.stub.rotateSeatToken, request, options)).token;
  }

  /** Ends the game with no winner. For the platform. */
  async abort(reason = "", options: ChangeOptions = {}): Promise<GameView> {
    const request = { ...this.#change(options), reason };
    return this.#show(await this.#call(this.#link.stub.abortGame, request, options));
  }

  #call<Request, Response>(
    method: (request: Request, options: StubOptions) => Promise<Response>,
    request: NoInfer<Request>,
    options: CallOptions,
  ): Promise<Response> {
    return this.#link.call(method, request, this.#credential, options);
  }

  #about() {
    return { gameId: this.gameId, asPlayerId: this.asPlayerId };
  }

  #change(options: ChangeOptions) {
    return { ...this.#about(), requestId: orNewId(options.requestId) };
  }

  #move(options: MoveOptions) {
    const turnNumber = options.turnNumber ?? this.view.turn?.number ?? 0;
    return { ...this.#change(options), turnNumber };
  }

  #show(reply: Partial<MoveResult>): GameView {
    return this.#sight.show(viewOf(reply));
  }

  #moved(reply: { view?: GameView; events: Event[] }): MoveResult {
    return { view: this.#show(reply), events: reply.events };
  }
}

export function seated(link: Link, view: GameView, token: string): Game {
  return new Game(link, view.gameId, token, "", view);
}
