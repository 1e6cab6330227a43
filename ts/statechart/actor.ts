// An actor's mailbox and life cycle, in the order of XState's own, which cannot be used because it cannot be copied.
// Every transition is XState's.
import { TidewarpError } from "../model/errors.ts";
import { isWriteToFrozen } from "../model/plain-data.ts";
import { ActorRef } from "./actor-ref.ts";
import type { ActorSystem } from "./actor-system.ts";
import { type ActionArguments, type ChartEvent, runsInVirtualTime, type Snapshot } from "./machine.ts";
import type { Turn } from "./turn.ts";

/** XState's `ProcessingStatus`. */
export const enum Phase {
  NotStarted,
  Running,
  Stopped,
}

interface Action {
  readonly type: string;
  readonly info: ActionArguments & { readonly self: ActorRef };
  readonly params: unknown;
  readonly exec?: () => void;
}

/** The built-in actions that act only on actors and timers. */
const internal = new Set(["raise", "cancel", "sendTo", "spawnChild", "stopChild"].map((name) => `xstate.${name}`));
const STOP = { type: "xstate.stop" };
/** All that is left of an actor that its parent has stopped. */
export const GONE: Snapshot = Object.freeze({ status: "stopped" });

/** One actor during one turn. XState takes it as the `actorScope`, and calls the members up to `stopChild`. */
export class Actor {
  readonly system: ActorSystem;
  snapshot: Snapshot;
  phase: Phase;
  /** Whether its parent has stopped it, so that it is forgotten when the turn ends. */
  gone: boolean;
  input: unknown = undefined;
  /** The event being handled, then those that wait. */
  private readonly mailbox: ChartEvent[] = [];
  private readonly deferred: (() => void)[] = [];
  private starting = false;

  constructor(
    private readonly turn: Turn,
    readonly self: ActorRef,
    snapshot: Snapshot | undefined,
  ) {
    this.system = self.system;
    this.snapshot = snapshot ?? GONE;
    this.gone = snapshot === undefined;
    this.phase = this.snapshot.status === "active" ? Phase.Running : Phase.Stopped;
  }

  get id(): string {
    return this.self.id;
  }

  get actionExecutor(): (action: Action) => void {
    return Actor.executeOnceRunning;
  }

  /**
   * Each transition puts a wrapper here that lists its actions, which nothing reads. V8 allocates that function in the
   * old generation, so whatever it could reach would outlive the quick collections, at half the speed.
   */
  set actionExecutor(_wrapper: unknown) {}

  defer(work: () => void): void {
    this.deferred.push(work);
  }

  emit(event: ChartEvent): void {
    this.turn.host.action("xstate.emit", { event }, { context: this.snapshot.context, event });
  }

  stopChild(child: ActorRef): void {
    if (child._parent !== this.self && !this.turn.actor(child).gone)
      throw new Error(`Actor ${this.id} cannot stop ${child.id}, which is not its child`);
    this.turn.actor(child).stop();
  }

  initialise(): void {
    try {
      this.snapshot = this.self.logic.getInitialSnapshot(this, this.input);
    } catch (error) {
      this.snapshot = { status: "error", error };
    }
  }

  start(): void {
    if (this.phase !== Phase.NotStarted) return;
    const { logic } = this.self;
    this.phase = Phase.Running;
    if (this.snapshot.status === "error") return this.fail(this.snapshot.error);
    if (!runsInVirtualTime(logic)) this.turn.host.invoke(this.self, this.input);
    else {
      this.starting = true;
      if (this.snapshot.status === "active") logic.start?.(this.snapshot, this);
      this.settle();
      this.starting = false;
    }
    this.flush();
  }

  receive(event: ChartEvent): void {
    if (this.phase === Phase.Stopped) return;
    if (this.mailbox.push(event) === 1 && this.phase === Phase.Running && !this.starting) this.flush();
  }

  /** Ends an actor that was not started with the result that `event` gives it. */
  resolve(status: "done" | "error", event: ChartEvent): void {
    this.snapshot = { status, output: event.output, error: event.error };
    this.end({ actorId: this.id, ...event });
  }

  private static executeOnceRunning(action: Action): void {
    const { self } = action.info;
    const actor = self.system.turn.actor(self);
    if (actor.phase === Phase.Running) actor.execute(action);
    else actor.defer(() => actor.execute(action));
  }

  private execute({ type, info, params, exec }: Action): void {
    if (internal.has(type)) exec!();
    else this.turn.host.action(type, params, info);
  }

  private flush(): void {
    for (const { mailbox } = this; mailbox.length > 0; mailbox.shift()) this.handle(mailbox[0]);
  }

  private handle(event: ChartEvent): void {
    const { logic, identity } = this.self;
    const stopping = event.type === STOP.type;
    if (runsInVirtualTime(logic)) {
      try {
        this.snapshot = logic.transition(this.snapshot, event, this);
      } catch (error) {
        return this.fail(error);
      }
      this.settle();
    } else if (stopping) this.snapshot = GONE;
    else this.turn.host.action("xstate.sendTo", { to: identity.path, event }, { context: undefined, event });
    if (stopping) this.end(undefined);
  }

  /** Does what a transition put off, then tells the parent what came of it. */
  private settle(): void {
    const { deferred, snapshot, id } = this;
    try {
      for (let i = 0; i < deferred.length; i++) deferred[i]();
    } catch (error) {
      return this.fail(error);
    }
    deferred.length = 0;
    if (snapshot.status === "error") this.fail(snapshot.error);
    else if (snapshot.status === "done")
      this.end({ type: `xstate.done.actor.${id}`, output: snapshot.output, actorId: id });
    else if (snapshot.status === "active" && this.self.identity.syncSnapshot)
      this.turn.actor(this.self._parent!).receive({ type: `xstate.snapshot.${id}`, snapshot });
  }

  /** A child's error is an event for its parent, unless it comes of running in virtual time. */
  private fail(error: unknown): void {
    if (this.self._parent === undefined || error instanceof TidewarpError || isWriteToFrozen(error)) throw error;
    this.snapshot = { ...this.snapshot, status: "error", error };
    this.end({ type: `xstate.error.actor.${this.id}`, error, actorId: this.id });
  }

  private stop(): void {
    this.gone = true;
    if (this.phase === Phase.Running) {
      this.dropWaiting();
      return this.receive(STOP);
    }
    this.phase = Phase.Stopped;
    // It never started, or it failed: either way it has not stopped its own children.
    for (const child of Object.values(this.snapshot.children ?? {})) {
      if (child instanceof ActorRef) this.turn.actor(child).stop();
    }
  }

  private end(result: ChartEvent | undefined): void {
    const parent = this.self._parent;
    this.turn.timers.cancelAll(this.self);
    this.dropWaiting();
    this.phase = Phase.Stopped;
    this.system._unregister(this.self);
    if (result !== undefined && parent !== undefined) this.turn.actor(parent).receive(result);
  }

  private dropWaiting(): void {
    this.mailbox.length = Math.min(this.mailbox.length, this.starting ? 0 : 1);
  }
}
