import type { Kind } from "../model/plan.ts";
import { Detector } from "../state/divergence.ts";
import type { PlainEvent, Rehearsal } from "../state/rehearsal.ts";

/** Under "sample": this many first events of each route, and first processes of each kind, are checked. */
const FIRST_EVENTS = 16;
const FIRST_INITS = 2;
/** First checks of large states stop after this long, and later ones take at most this share of the time. */
const FIRST_MILLISECONDS = 20;
const SHARE = 0.005;

/** Decides which events the divergence detector checks. */
export class Purity {
  readonly detector: Detector;
  /** By route. */
  private readonly checksDue: number[];
  private readonly began = performance.now();
  private spentMilliseconds = 0;
  private turn = 0;

  constructor(
    rehearsal: Rehearsal,
    private readonly mode: boolean | "sample",
  ) {
    this.detector = new Detector(rehearsal);
    this.checksDue = rehearsal.plan.routes.map(() => (mode === "sample" ? FIRST_EVENTS : mode ? Infinity : 0));
  }

  checkInit(id: number, kind: Kind, rank: number): void {
    if (this.mode === true || (this.mode === "sample" && rank < FIRST_INITS)) this.detector.checkInit(id, kind);
  }

  isDue(route: number): boolean {
    return this.checksDue[route] > 0;
  }

  check(event: PlainEvent, state: unknown, slot: number): void {
    if (this.mode === true) return this.detector.check(event, state, slot < 0 ? undefined : slot);
    const began = performance.now();
    this.detector.check(event, state, undefined);
    const milliseconds = performance.now() - began;
    this.spentMilliseconds += milliseconds;
    const due = this.checksDue[event.route.index] - 1;
    this.checksDue[event.route.index] = milliseconds > 1 && this.spentMilliseconds > FIRST_MILLISECONDS ? 0 : due;
  }

  /** Has the next event of one route checked, the routes in turn, if there is time for it. Returns that route. */
  sampleSoon(): number | undefined {
    if (this.mode !== "sample" || this.checksDue.length === 0) return undefined;
    if (this.spentMilliseconds > SHARE * (performance.now() - this.began)) return undefined;
    const route = this.turn++ % this.checksDue.length;
    this.checksDue[route] ||= 1;
    return route;
  }
}
