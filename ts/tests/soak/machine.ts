// A simulated machine: real lanes, partitions and kernels on one thread, which take steps in an order that dice choose.
import { Counter, Step } from "../../../assembly/layout.ts";
import type { Launcher } from "../../engine/protocol.ts";
import { Lane } from "./built.ts";
import { Calendar } from "./calendar.ts";
import type { Dice } from "./dice.ts";
import { Hosts } from "./hosts.ts";
import { type Marks, Referee } from "./referee.ts";
import type { Leg } from "./scenario.ts";

/** After this many steps without a commit or a rise of GVT, the run counts as stuck. */
const PATIENCE_STEPS = 200_000;

/** A lane that stops after every batch, until it is woken. */
class SteppedLane extends Lane {
  wake: (() => void) | undefined;
  running = false;
  /** Commands and messages on their way to and from it. */
  readonly mail: (() => void)[] = [];
  speed = 1;
  onBatch: () => number;

  get own() {
    return this.partition;
  }

  protected override runBatch(): number {
    const step = this.onBatch();
    this.running = step !== Step.Paused;
    return step;
  }

  protected override pace(): boolean {
    return true;
  }

  protected override giveWay(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve));
  }
}

export class Machine implements Launcher {
  readonly threadCount: number;
  readonly referee: Referee;
  private readonly calendar = new Calendar();
  private lanes: SteppedLane[] = [];
  private hosts: Hosts;
  private fail: (error: unknown) => void;
  private unanswered = 0;
  private turning = false;

  constructor(
    private readonly model,
    private readonly module: WebAssembly.Module,
    private readonly leg: Leg,
    private readonly dice: Dice,
    private readonly marks: Marks,
    /** Called when the dice want a pause. */
    private readonly interrupt = (): void => {},
  ) {
    this.threadCount = leg.options.workers;
    this.referee = new Referee(marks);
  }

  async launch(given, spec, hear) {
    const { leg, module, calendar, dice, marks } = this;
    const settings = { ...given, ...leg.settings, tracing: true };
    this.hosts = new Hosts(leg.hostCount, module, settings, spec, { link: leg.link, calendar, dice, marks });
    this.fail = (error) => hear(0, { kind: "failure", error });
    const send = (thread, command) => {
      if (command.op !== "pause" && command.op !== "delivered") this.unanswered++;
      if (command.op === "run" && thread === 0) this.referee.restart();
      this.lanes[thread]?.mail.push(() => this.lanes[thread].receive(command));
      void this.turn();
    };
    this.lanes = Array.from({ length: this.threadCount }, (_, thread) => {
      const post = (message) =>
        lane.mail.push(() => {
          if (message.kind === "reply") this.unanswered--;
          if (message.kind === "reply" && lane.own.onNotice === undefined) this.referee.watch(lane.own);
          hear(thread, message);
        });
      const lane = new SteppedLane(() => this.model, post);
      lane.onBatch = () => this.runBatch(thread);
      return lane;
    });
    this.lanes.forEach((_, thread) =>
      send(thread, { op: "open", thread, settings, module, memory: this.hosts.memoryOf(thread), spins: 0 }),
    );
    const close = async () => {
      for (const lane of this.lanes.splice(0)) lane.close();
      this.unanswered = 0;
      this.hosts.close();
    };
    return { send, hold() {}, close };
  }

  /** Call at a pause. A machine that is closed, or still starting, has nothing to show. */
  audit(): void {
    if (this.lanes.length > 0 && this.unanswered === 0) this.referee.audit(this.lanes.map((lane) => lane.own));
  }

  /** Takes steps while a request is unanswered. Only microtasks run between them, so a seed fixes the whole order. */
  private async turn(): Promise<void> {
    if (this.turning) return;
    this.turning = true;
    await undefined;
    try {
      for (let progress = -1, deadline = 0; this.unanswered > 0;) {
        if (progress !== this.referee.progress) deadline = this.calendar.now + PATIENCE_STEPS;
        progress = this.referee.progress;
        if (this.calendar.now > deadline) this.referee.violation ??= `The run is stuck: ${this.describe()}`;
        if (this.referee.violation !== undefined) throw new Error(this.referee.violation);
        if (!this.step()) await undefined;
      }
    } catch (error) {
      this.fail(error);
    }
    this.turning = false;
  }

  /** Returns false if it has left work to microtasks. */
  private step(): boolean {
    const { dice, lanes, leg } = this;
    this.calendar.tick();
    if (dice.chance(leg.drift)) for (const lane of lanes) lane.speed = dice.pick(0.05, 0.3, 1, 1);
    if (dice.chance(leg.interruptions)) this.interrupt();
    const thread = dice.below(lanes.length);
    const lane = lanes[thread];
    if (!dice.chance(lane.speed)) return true;
    if (dice.chance(0.7)) this.hosts.relay(thread);
    const { wake } = lane;
    if (lane.mail.length > 0 && (wake === undefined || dice.chance(0.5))) lane.mail.shift()!();
    else if (wake !== undefined && lane.running && lanes.length > 1 && dice.chance(0.9)) {
      // Most batches run without the lane's work between them, as they do within a slice.
      this.runBatch(thread);
      lane.own.tend();
      return true;
    } else {
      lane.wake = undefined;
      wake?.();
    }
    return false;
  }

  private runBatch(thread: number): number {
    const partition = this.lanes[thread].own;
    const step = partition.run(1 + this.dice.below(this.leg.burst));
    if (partition.optimistic) this.referee.afterStep(thread, partition);
    else this.referee.progress++;
    return step;
  }

  private describe(): string {
    const states = this.lanes.map(({ own, running, wake }) => ({
      gvt: own.gvt(),
      rounds: own.count(Counter.GvtRounds),
      undone: own.count(Counter.RolledBack),
      uncommitted: own.count(Counter.Uncommitted),
      doing: !running ? "paused" : wake === undefined ? "waiting for outputs to be delivered" : "running",
    }));
    return states.map((state) => `\n${JSON.stringify(state)}`).join("");
  }
}
