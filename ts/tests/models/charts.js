// Charts that talk to each other, with all that a process must save: parallel and history states, cancelled timers, an
// invoked child, a spawned one held in the context, and a promise whose result another process sends.
import { defineModel } from "tidewarp";
import { withChart } from "tidewarp/statechart";
import { assign, cancel, fromPromise, raise, sendParent, sendTo, setup } from "xstate";

const mix = (salt) =>
  assign({ hash: ({ context, event }) => (context.hash * 31 + salt + (event.token ?? event.output ?? 0)) % 65_521 });

const job = setup({}).createMachine({
  initial: "Running",
  states: { Running: { after: { Work: "Done" } }, Done: { type: "final" } },
  output: 9,
});

const echo = setup({}).createMachine({ on: { shout: { actions: sendParent({ type: "echo" }, { delay: 2 }) } } });

const peer = setup({
  actors: { job, echo, lookUp: fromPromise(() => Promise.reject(new Error("started"))) },
}).createMachine({
  id: "peer",
  context: ({ input, spawn }) => ({ hash: input, echo: spawn("echo") }),
  type: "parallel",
  states: {
    Talk: {
      after: { Pause: { target: "Talk", reenter: true, actions: [mix(1), "poke"] } },
      on: {
        echo: { actions: mix(2) },
        alarm: { actions: [mix(3), sendTo(({ context }) => context.echo, { type: "shout" })] },
      },
    },
    Work: {
      initial: "Active",
      states: {
        Active: {
          initial: "Working",
          on: {
            poke: {
              target: "Held",
              actions: [mix(4), cancel("alarm"), raise({ type: "alarm" }, { delay: 3, id: "alarm" })],
            },
          },
          states: {
            Working: { invoke: { src: "job", onDone: { target: "Asking", actions: mix(5) } } },
            Asking: {
              invoke: {
                id: "call",
                src: "lookUp",
                input: ({ context }) => context.hash,
                onDone: { target: "Working", actions: [mix(6), "report"] },
              },
            },
            Before: { type: "history" },
          },
        },
        Held: { after: { 1: "Active.Before" } },
      },
    },
  },
});

const base = defineModel({
  url: import.meta.url,
  params: { peers: 12 },
  events: { poke: { token: "u32" }, ask: { token: "u32" }, reply: { token: "u32" } },
});

export const charts = withChart(base, "peer", peer, {
  count: (params) => params.peers,
  input: (ctx) => ctx.index,
  timers: { Pause: (_, ctx) => ctx.random.integer(1, 9), Work: 2 },
  actions: {
    poke: ({ context: { hash } }, ctx) => ctx.send(hash % ctx.params.peers, hash % 3, "poke", { token: hash }),
    report: ({ context }, ctx) => ctx.output(context.hash),
  },
  actors: { lookUp: ({ input }, ctx) => ctx.send(ctx.id("directory", 0), 1, "ask", { token: input }) },
  on: { reply: ({ token }) => ({ type: "xstate.done.actor.call", output: token }) },
}).process("directory", {
  count: 1,
  init: () => ({ asked: 0 }),
  on: { ask: (state, { token }, ctx) => ctx.send(ctx.sender, 0, "reply", { token: token + state.asked++ }) },
});
