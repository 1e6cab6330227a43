import { refuse } from "../model/arguments.ts";
import { TidewarpError } from "../model/errors.ts";
import { Random } from "./random.ts";
import { seedWords } from "./seed.ts";

/** The position of a random stream, as four 32-bit integers. Spread it into a state, or keep it as a property of one. */
export interface Rand {
  rand0: number;
  rand1: number;
  rand2: number;
  rand3: number;
}

/** Reads the position before each draw and writes it back after, so the state is the only place where it lives. */
class StateRandom extends Random {
  constructor(private readonly position: Rand) {
    super();
  }

  override int32(): number {
    this.load();
    const word = super.int32();
    this.store();
    return word;
  }

  override next(): number {
    this.load();
    const fraction = super.next();
    this.store();
    return fraction;
  }

  private load(): void {
    const { position } = this;
    this.a = position.rand0 | 0;
    this.b = position.rand1 | 0;
    this.c = position.rand2 | 0;
    this.d = position.rand3 | 0;
    if ((this.a | this.b | this.c | this.d) === 0) refuseUnseeded();
  }

  private store(): void {
    const { position } = this;
    try {
      position.rand0 = this.a;
      position.rand1 = this.b;
      position.rand2 = this.c;
      position.rand3 = this.d;
    } catch (error) {
      throw Object.isFrozen(position) ? frozenError() : error;
    }
  }
}

function refuseUnseeded(): never {
  const message = "Rand.of: the state holds no seeded stream. Put ...Rand.seed(ctx.random) in what init returns";
  throw new TidewarpError("InvalidArgument", message);
}

function frozenError(): TidewarpError {
  const cure = "Draw from a copy and return it: const next = { ...state }; Rand.of(next)";
  return new TidewarpError("InvalidArgument", `Rand.of: the state is frozen, so its stream cannot advance. ${cure}`);
}

/**
 * A classic random stream that lives in a process's state, so that a rollback restores its position.
 *
 * @example
 * init: (ctx) => ({ served: 0, ...Rand.seed(ctx.random) }),
 * on: {
 *   arrive(state, event, ctx) {
 *     ctx.send(ctx.self, Rand.of(state).exponential(10), "arrive");
 *   },
 * },
 */
export const Rand = {
  /** The stream's words, for a process with `fields`: `fields: { served: "u32", ...Rand.fields }`. */
  fields: { rand0: "i32", rand1: "i32", rand2: "i32", rand3: "i32" },

  /** Starts a stream. Seeded from `ctx.random` or `ctx.randomFor` it follows the run's seed; from a constant it does not. */
  seed(source: Random | number | string): Rand {
    const [rand0, rand1, rand2, rand3] =
      source instanceof Random ? [source.int32(), source.int32(), source.int32(), source.int32()] : seedWords(source);
    return { rand0, rand1, rand2, rand3 };
  },

  /** The distributions, drawing from the stream in `state`. Each draw advances that stream in place. */
  of(state: Rand): Random {
    if (typeof state !== "object" || state === null) refuse("Rand.of", "state", "an object with a stream", state);
    return new StateRandom(state);
  },
} as const;
