import { Size } from "../../assembly/layout.ts";
import { checkCount } from "./check-definition.ts";
import type { Count, Handler, KindDefinition } from "./definition.ts";
import { type ErrorCode, messageOf, show, TidewarpError } from "./errors.ts";
import { limits } from "./limits.ts";
import type { AnyModel } from "./model.ts";
import type { Params } from "./params.ts";
import { type PayloadCodec, payloadCodec } from "./payload.ts";

/** A kind of process with its ids: `first` up to, but not including, `end`. */
export interface Kind {
  readonly name: string;
  readonly index: number;
  readonly first: number;
  readonly end: number;
  readonly definition: KindDefinition;
}

/** One type of event at one kind of process. An event record holds its `index`. */
export interface Route {
  readonly index: number;
  readonly type: string;
  readonly kind: Kind;
  readonly codec: PayloadCodec;
  readonly handler: Handler;
  readonly inverse: Handler | undefined;
  readonly commit: Handler | undefined;
}

/** A model with its parameters fixed: its ids, its routes and the size of its event records. */
export class Plan {
  readonly kinds: Kind[] = [];
  readonly routes: Route[] = [];
  readonly processCount: number = 0;
  readonly eventWords: number;
  /** How many of those words some type of event uses. */
  readonly usedWords: number;
  private readonly kindsByName = new Map<string, Kind>();
  private readonly routesByType = new Map<string, Route[]>();

  constructor(
    readonly model: AnyModel,
    readonly params: Params,
  ) {
    for (const type of Object.keys(model.events)) this.routesByType.set(type, []);
    for (const [index, definition] of model.kinds.entries()) {
      const { name, on, undo = {}, commit = {} } = definition;
      const first = this.processCount;
      this.processCount += this.evaluate(`${name}.count`, definition.count);
      const kind = { name, index, first, end: this.processCount, definition };
      this.kinds.push(kind);
      this.kindsByName.set(name, kind);
      for (const [type, handler] of Object.entries(on)) {
        const codec = payloadCodec(model.events, type);
        const [inverse, onCommit] = [undo, commit].map((table) =>
          Object.hasOwn(table, type) ? table[type] : undefined,
        );
        const route = {
          index: this.routes.length,
          type,
          kind,
          codec,
          handler,
          inverse,
          commit: onCommit,
        };
        this.routes.push(route);
        this.routesByType.get(type)!.push(route);
      }
    }
    if (this.processCount > limits.processes) {
      const message = `The model has ${this.processCount} processes; the limit is ${limits.processes}`;
      throw new TidewarpError("InvalidModel", message, { value: this.processCount });
    }
    this.usedWords = this.routes.reduce((most, route) => Math.max(most, route.codec.wordCount), 0);
    this.eventWords = Math.max((this.usedWords + 3) & ~3, Size.SmallestEvent / 4);
  }

  /** The value of a count or length under these parameters. */
  evaluate(path: string, count: Count<unknown>): number {
    let value: unknown;
    try {
      value = typeof count === "function" ? count(this.params) : count;
    } catch (cause) {
      throw new TidewarpError("InvalidModel", `${path} threw: ${messageOf(cause)}`, { cause });
    }
    return checkCount(path, value);
  }

  kindNamed(name: string, code: ErrorCode = "InvalidArgument"): Kind {
    const kind = this.kindsByName.get(name);
    if (kind !== undefined) return kind;
    const message = `There is no kind of process named ${show(name)}. Kinds: ${[...this.kindsByName.keys()].join(", ")}`;
    throw new TidewarpError(code, message, { value: name });
  }

  id(name: string, index: number, code: ErrorCode = "InvalidArgument"): number {
    const { first, end } = this.kindNamed(name, code);
    if (Number.isInteger(index) && index >= 0 && index < end - first) return first + index;
    const message = `There is no ${name} with index ${show(index)}: there are ${end - first}, counted from 0`;
    throw new TidewarpError(code, message, { value: index });
  }

  kindOf(id: number, code: ErrorCode = "InvalidArgument"): Kind {
    if (!(Number.isInteger(id) && id >= 0 && id < this.processCount)) {
      const message = `There is no process with id ${show(id)}: there are ${this.processCount}, counted from 0`;
      throw new TidewarpError(code, message, { value: id });
    }
    let low = 0;
    for (let high = this.kinds.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (id < this.kinds[middle].end) high = middle;
      else low = middle + 1;
    }
    return this.kinds[low];
  }

  /** The route of an event of `type` to process `to`. */
  routeTo(to: number, type: string): Route {
    const routes = this.routesByType.get(type);
    if (routes === undefined) {
      const message = `There is no event type ${show(type)}. Types: ${[...this.routesByType.keys()].join(", ")}`;
      throw new TidewarpError("InvalidSend", message, { value: type });
    }
    const kind = this.kindOf(to, "InvalidSend");
    for (let i = 0; i < routes.length; i++) if (routes[i].kind === kind) return routes[i];
    throw new TidewarpError("InvalidSend", `${this.nameOf(to)} has no handler for ${show(type)}`, { value: type });
  }

  /** Names a process in a message, such as `airport[3] (process 13)`. */
  nameOf(id: number): string {
    const kind = this.kindOf(id);
    return `${kind.name}[${id - kind.first}] (process ${id})`;
  }

  /** Says which handler a fault came from. Anything but the library's own errors becomes `HandlerFailed`. */
  blame(thrown: unknown, process: number, time: number, type: string): TidewarpError {
    if (thrown instanceof TidewarpError && thrown.process === process) return thrown;
    const where = `in ${show(type)} of ${this.nameOf(process)} at time ${time}`;
    if (thrown instanceof TidewarpError && thrown.process === undefined) {
      const error = new TidewarpError(thrown.code, `${thrown.message} (${where})`, { ...thrown, process, time, type });
      error.stack = thrown.stack?.replace(thrown.message, () => error.message);
      return error;
    }
    return new TidewarpError("HandlerFailed", `${messageOf(thrown)} (${where})`, {
      process,
      time,
      type,
      cause: thrown,
    });
  }
}
