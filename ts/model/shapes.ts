// Lists of keys that have been met, as a tree. One that is met often gets a generated function that copies it, which is
// several times quicker than adding keys one by one, and gives the hidden class that a model's own literal has.
import { generate } from "./generate.ts";

const OFTEN = 4;
const MOST_KEYS = 32;
/** Objects that serve as dictionaries would make the tree grow without end. At this size it starts again. */
const MOST_SHAPES = 4096;

let shapeCount = 0;

export class Shape {
  private readonly length: number;
  private children: Map<string, Shape> | undefined = undefined;
  private lastChild: Shape | undefined = undefined;
  private copies = 0;
  private copier: ((source: object) => object) | undefined = undefined;

  constructor(
    private readonly parent: Shape | undefined,
    private readonly key: string,
  ) {
    this.length = parent === undefined ? 0 : parent.length + 1;
  }

  /** The shape with one more key. All long lists share one. */
  with(key: string): Shape {
    const last = this.lastChild;
    if (last !== undefined && last.key === key) return last;
    if (this.length > MOST_KEYS) return this;
    let child = (this.children ??= new Map()).get(key);
    if (child === undefined) {
      if (++shapeCount % MOST_SHAPES === 0) noKeys.children = noKeys.lastChild = undefined;
      else this.children.set(key, (child = new Shape(this, key)));
    }
    return (this.lastChild = child ?? new Shape(this, key));
  }

  /** A shallow copy of an object of this shape. */
  copy(source: object): object {
    if (this.copier !== undefined) return this.copier(source);
    if (++this.copies === OFTEN && this.length <= MOST_KEYS)
      this.copier = generate(this, {}, `return (source) => ({ ${this.literal()} });`);
    return Object.assign({}, source);
  }

  private literal(): string {
    const name = JSON.stringify(this.key);
    return this.parent === undefined ? "" : `${this.parent.literal()} ${name}: source[${name}],`;
  }
}

export const noKeys = /* @__PURE__ */ new Shape(undefined, "");
