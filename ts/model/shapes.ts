// Lists of keys that have been met, as a tree. One that is met often gets a generated function that copies it, which is
// several times quicker than adding keys one by one, and gives the hidden class that a model's own literal has.
import { generate } from "./generate.ts";

const OFTEN = 4;
const MOST_KEYS = 32;
/** Objects that serve as dictionaries would make the tree grow without end. At this size it starts again. */
const MOST_SHAPES = 4096;

let shapeCount = 0;

export class Shape {
  private children: Map<string, Shape> | undefined = undefined;
  private lastChild: Shape | undefined = undefined;
  private uses = 0;
  private generated: Pick<Shape, "copy" | "build"> | undefined = undefined;

  constructor(
    /** All of them, unless it `isLong`. */
    readonly keys: readonly string[],
    private readonly key: string,
  ) {}

  get isLong(): boolean {
    return this.keys.length > MOST_KEYS;
  }

  /** The shape with one more key. All long lists share one. */
  with(key: string): Shape {
    const last = this.lastChild;
    if (last !== undefined && last.key === key) return last;
    if (this.isLong) return this;
    let child = (this.children ??= new Map()).get(key);
    if (child === undefined) {
      if (++shapeCount % MOST_SHAPES === 0) noKeys.children = noKeys.lastChild = undefined;
      else this.children.set(key, (child = new Shape([...this.keys, key], key)));
    }
    return (this.lastChild = child ?? new Shape([...this.keys, key], key));
  }

  /** A shallow copy of an object of this shape. */
  copy(source: object): object {
    return (this.generated ?? this.generateIfOften())?.copy(source) ?? Object.assign({}, source);
  }

  /** An object of this shape, which is not long, with the `values` from `at` on. */
  build(values: unknown[], at: number): object {
    const built = (this.generated ?? this.generateIfOften())?.build(values, at);
    return built ?? Object.fromEntries(this.keys.map((key, i) => [key, values[at + i]]));
  }

  private generateIfOften(): Shape["generated"] {
    if (++this.uses !== OFTEN || this.isLong) return undefined;
    const names = this.keys.map((key) => JSON.stringify(key));
    const copy = `(source) => ({ ${names.map((name) => `${name}: source[${name}]`)} })`;
    const build = `(values, at) => ({ ${names.map((name, i) => `${name}: values[at + ${i}]`)} })`;
    return (this.generated = generate(this, {}, `return { copy: ${copy}, build: ${build} };`));
  }
}

export const noKeys = /* @__PURE__ */ new Shape([], "");
