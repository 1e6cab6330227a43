import { TidewarpError } from "../model/errors.ts";
import type { ActorSystem } from "./actor-system.ts";
import type { Logic, Snapshot } from "./machine.ts";

/** What never changes about an actor. */
export interface Identity {
  /** 0 for the root. Never used twice, so a message for a stopped actor cannot reach its successor. */
  readonly address: number;
  readonly id: string;
  readonly path: string;
  /** The names of its logic in its parent, and before that of its ancestors'. Logic spawned inline has none. */
  readonly sources: readonly (string | undefined)[];
  readonly syncSnapshot: boolean;
}

/**
 * Stands where XState expects an actor. It holds no state, so worlds can share it: each member answers for the turn
 * under way. The names with an underscore are XState's.
 */
export class ActorRef {
  constructor(
    readonly system: ActorSystem,
    readonly identity: Identity,
    readonly logic: Logic,
    readonly _parent: ActorRef | undefined,
  ) {}

  /** Makes a half-built XState actor into this reference, in place, because XState hands that object to the chart. */
  replace(actor: object): ActorRef {
    for (const key of Object.keys(actor)) Reflect.deleteProperty(actor, key);
    return Object.assign(Object.setPrototypeOf(actor, ActorRef.prototype), this);
  }

  get id(): string {
    return this.identity.id;
  }

  get sessionId(): string {
    return `x:${this.identity.address}`;
  }

  get _processingStatus(): number {
    return this.system.turn.actor(this).phase;
  }

  get _snapshot(): Snapshot {
    return this.getSnapshot();
  }

  _initState(): void {
    this.system.turn.actor(this).initialise();
  }

  getSnapshot(): Snapshot {
    return this.system.turn.actor(this).snapshot;
  }

  start(): void {
    this.system.turn.actor(this).start();
  }

  send(): never {
    const cure = "In a chart, use sendTo; in a test, world.send(event, { to })";
    throw new TidewarpError("InvalidSend", `Under virtual time an actor's send method cannot be called. ${cure}`);
  }

  toJSON(): object {
    return { xstate$$type: 1, id: this.id };
  }
}
