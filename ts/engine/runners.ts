import { EventAt, Size } from "../../assembly/layout.ts";
import { copyAgain } from "../model/plain-data.ts";
import type { Route } from "../model/plan.ts";
import type { EventRunner } from "../state/store.ts";
import type { Partition } from "./partition.ts";
import type { Purity } from "./purity.ts";

/** Chooses how each event is run. Most go straight to their store; timers, and those to be checked or counted, go round. */
export class Runners {
  /**
   * By the route on the desk: how its next event is run. A timer's route is there raised by the number of routes.
   * That the loop calls more than one keeps V8 from inlining any.
   */
  readonly next: EventRunner[];
  /** What sees each batch before it runs. */
  readonly fetchers: ((batchSize: number) => void)[];
  /** By route: how most of its events are run. */
  private readonly plain: EventRunner[];

  /** Call once the processes have their first states. */
  constructor(
    private readonly partition: Partition,
    private readonly purity: Purity,
  ) {
    const { plan, stores, ctx, intake } = partition;
    this.plain = plan.routes.map((route) => this.plainRunner(route));
    this.next = [this.carefully, this.fire].flatMap((runner) => plan.routes.map(() => runner));
    this.fetchers = stores.flatMap((store) => store.fetch ?? []);
    if (plan.routes.some(({ codec }) => codec.attached.length > 0))
      this.fetchers.push((batchSize) => intake.attachments.fetch(ctx.words, batchSize));
    intake.timers.onUse(() => this.fetchers.push((batchSize) => this.markTimers(batchSize)));
  }

  /** Has one more event checked for purity, if there is time for it. */
  sampleSoon(): void {
    const route = this.purity.sampleSoon();
    if (route !== undefined) this.next[route] = this.carefully;
  }

  private plainRunner(route: Route): EventRunner {
    const { ctx, intake, stores, optimistic } = this.partition;
    const { attachments } = intake;
    const run = stores[route.kind.index].runnerFor(route);
    if (route.codec.attached.length === 0) return run;
    const isNeededLater = optimistic || route.commit !== undefined;
    return (slot) => {
      const handle = ctx.words[ctx.at + EventAt.Attachment / 4];
      const data = attachments.dataOf(handle)!;
      run(slot, isNeededLater ? copyAgain(data) : data);
      if (!optimistic) attachments.release(handle);
    };
  }

  private markTimers(batchSize: number): void {
    const { ctx, intake } = this.partition;
    const { words } = ctx;
    intake.batchHasTimers = false;
    for (let at = 0; at < (batchSize || 1) << Size.BatchWordShift; at += 1 << Size.BatchWordShift) {
      if (words[at + EventAt.Attachment / 4] >= 0) continue;
      words[at + EventAt.Route / 4] += this.plain.length;
      intake.batchHasTimers = true;
    }
  }

  private readonly fire: EventRunner = (slot) => {
    const { ctx, intake, optimistic } = this.partition;
    const { timers, attachments } = intake;
    const route = (ctx.words[ctx.at + EventAt.Route / 4] -= this.plain.length);
    const handle = ctx.words[ctx.at + EventAt.Attachment / 4];
    timers.set(ctx.self, slot, timers.nameOf(handle)!, 0);
    if (!optimistic && attachments.dataOf(handle) === undefined) attachments.release(handle);
    return this.next[route](slot, undefined);
  };

  private readonly carefully: EventRunner = (slot) => {
    const { partition, purity } = this;
    const { ctx, profile } = partition;
    const { index, kind } = partition.route;
    partition.singleOut();
    try {
      if (purity.isDue(index)) purity.check(partition.eventAt(0), partition.stores[kind.index].state(ctx.self), slot);
    } catch (error) {
      // An impure handler is one in any state, so this error need not wait for its event to commit.
      throw (partition.kernel.fatal ??= error as Error);
    }
    if (profile !== undefined) profile.events[ctx.self]++;
    else if (!purity.isDue(index)) this.next[index] = this.plain[index];
    this.plain[index](slot, undefined);
  };
}
