// One model in each way of saving state: a process has a table of doubles, and each event changes three of them.
import { type ContextOf, defineModel, type Result } from "tidewarp";

const base = defineModel({
  url: import.meta.url,
  params: { processes: 128, cells: 8, scattered: false },
  events: { hop: {} },
});
type Ctx = ContextOf<typeof base>;
type Table = { at: number; table: Float64Array };

const count = (params: Ctx["params"]): number => params.processes;

function hop(ctx: Ctx): void {
  const to = ctx.random.next() < 0.1 ? ctx.random.integer(0, ctx.params.processes - 1) : ctx.self;
  ctx.send(to, 0.1 + ctx.random.exponential(0.9), "hop");
}

function launch(ctx: Ctx): void {
  for (let i = 0; i < 16; i++) hop(ctx);
}

function init(ctx: Ctx): Table {
  launch(ctx);
  return { at: 0, table: new Float64Array(ctx.params.cells) };
}

/** The first of the three cells: those after the last three, or far from them. */
function place(at: number, { params }: Ctx): number {
  return (at + (params.scattered ? 7919 : 3)) % (params.cells - 2);
}

function change(state: Table, ctx: Ctx): void {
  const at = (state.at = place(state.at, ctx));
  for (let i = 0; i < 3; i++) state.table[at + i] += 1;
  hop(ctx);
}

export const fields = base.process("cell", {
  count,
  fields: { at: "i32", table: ["f64", (params) => params.cells] },
  init: launch,
  on: {
    hop(state, _event, ctx) {
      const at = (state.at = place(state.at, ctx));
      for (let i = 0; i < 3; i++) state.table.set(at + i, state.table.get(at + i) + 1);
      hop(ctx);
    },
  },
});

export const copy = base.process("cell", { count, init, on: { hop: (state, _event, ctx) => change(state, ctx) } });

export const undo = base.process("cell", {
  count,
  init,
  on: {
    hop(state, _event, ctx) {
      ctx.journal.push(state.at);
      change(state, ctx);
    },
  },
  undo: {
    hop(state, _event, ctx) {
      for (let i = 0; i < 3; i++) state.table[state.at + i] -= 1;
      state.at = ctx.journal.pop();
    },
  },
});

/** A persistent table: a tree with eight branches a node, whose missing parts are zeros. */
type Tree = number | readonly Tree[];
const ZEROS: readonly Tree[] = new Array(8).fill(0);

function increment(tree: Tree, index: number, shift: number): Tree {
  if (shift < 0) return (tree as number) + 1;
  const branches = [...(tree === 0 ? ZEROS : (tree as Tree[]))];
  branches[(index >> shift) & 7] = increment(branches[(index >> shift) & 7], index, shift - 3);
  return branches;
}

export const immutable = base.process("cell", {
  count,
  saving: "immutable",
  init: (ctx) => (launch(ctx), { at: 0, table: 0 as Tree }),
  on: {
    hop(state, _event, ctx) {
      const at = place(state.at, ctx);
      const shift = 3 * Math.floor((31 - Math.clz32(ctx.params.cells - 1)) / 3);
      let { table } = state;
      for (let i = 0; i < 3; i++) table = increment(table, at + i, shift);
      hop(ctx);
      return { at, table };
    },
  },
});

export function digestOf(result: Result): number {
  return [...result.column("cell", "at")].reduce((digest, at) => (Math.imul(digest, 31) + at) | 0, 0);
}
