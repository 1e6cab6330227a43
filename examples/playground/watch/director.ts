import { Rand, start } from "tidewarp";
import { Warp, type WarpEntry, type WarpMessage } from "tidewarp/testing";
import { LANES, model, UNTIL } from "./model.ts";
import { flightMoves, Scene } from "./scene.ts";

/** An event that the visitor put in, and the move at which they did. */
export interface Drop {
  move: number;
  lane: number;
  time: number;
}

export interface Script {
  seed: number;
  cancellation: "aggressive" | "lazy";
  /** Those of later moves are played again when their turn comes. */
  drops: Drop[];
}

/** How often each process gets to run, as if on cores of different speeds. */
const SPEEDS = [5, 2, 6, 1, 4];
const MOVES_PER_COLLECTION = 12;

/** Plays the parts of the threads and the network: decides which move the kernel makes next. */
export class Director {
  readonly scene = new Scene();
  readonly warp: Warp<typeof model>;
  private readonly random;
  private collectedInMove = 0;
  private urgentLane: number | undefined;

  constructor(readonly script: Script) {
    this.warp = Warp.make(model, { seed: script.seed, cancellation: script.cancellation, until: UNTIL });
    this.random = Rand.of(Rand.seed(script.seed));
    this.scene.begin(LANES.flatMap((_, lane) => this.warp.pending(lane)));
  }

  /** Makes one move, and returns what the kernel did. */
  move(): WarpEntry[] {
    const { warp, scene } = this;
    const { length } = warp.trace;
    const drop = this.script.drops.find(({ move }) => move === scene.move);
    if (drop) warp.inject((this.urgentLane = drop.lane), drop.time, "detour");
    else this.proceed();
    const entries = warp.trace.slice(length);
    scene.advance(entries, warp.gvt);
    return entries;
  }

  /** Makes the next move put an event in. It replaces what was still to be played again. */
  drop(lane: number, time: number): void {
    const { move } = this.scene;
    this.script.drops = [...this.script.drops.filter((drop) => drop.move < move), { move, lane, time }];
  }

  /** The place where an event would undo the most, if it would undo any. */
  bestDrop(): { lane: number; time: number } | undefined {
    const { gvt } = this.warp;
    const [best] = LANES.map((_, lane) => this.scene.speculative(lane).filter(({ time }) => time > gvt)).sort(
      (a, b) => b.length - a.length,
    );
    return best.length > 0
      ? { lane: best[0].target, time: Math.max(best[0].time - 3, (gvt + best[0].time) / 2) }
      : undefined;
  }

  /** Whether the finished run has the states of a run on one thread, which never rolls back. */
  async agreesWithOneThread(): Promise<boolean> {
    const states = JSON.stringify(LANES.map((_, lane) => this.warp.state("lane", lane)));
    const simulation = await start(model, { seed: this.script.seed, workers: 1 });
    for (const { lane, time } of this.script.drops) simulation.inject(lane, time, "detour");
    const result = await simulation.runUntil(UNTIL);
    await simulation.close();
    return JSON.stringify(result.states("lane")) === states;
  }

  private proceed(): void {
    const { warp, scene } = this;
    const isDue = (message: WarpMessage) => scene.move + 1 >= scene.sentInMove(message) + flightMoves(message);
    for (const message of warp.inFlight) if (!message.anti && isDue(message)) warp.deliver(message);
    const antiMessages = warp.inFlight.filter(isDue);
    const ready = SPEEDS.map((speed, lane) => (warp.pending(lane)[0]?.time < UNTIL ? speed : 0));
    const isIdle = ready.every((speed) => speed === 0);

    // A replay may have run out of work before the move at which the next event was put in.
    const upcoming = this.script.drops.find(({ move }) => move > scene.move);
    if (upcoming && isIdle && warp.inFlight.length === 0) upcoming.move = scene.move + 1;

    if (this.urgentLane !== undefined) warp.step(this.urgentLane);
    else if (antiMessages.length > 0) antiMessages.forEach((message) => warp.deliver(message));
    else if (isIdle ? warp.inFlight.length === 0 : scene.move >= this.collectedInMove + MOVES_PER_COLLECTION)
      this.collect();
    else if (!isIdle) warp.step(this.random.weighted(ready));
    this.urgentLane = undefined;
  }

  private collect(): void {
    const { move } = this.scene;
    this.collectedInMove = move;
    this.warp.collect(Math.min(...this.script.drops.filter((drop) => drop.move > move).map(({ time }) => time)));
  }
}
