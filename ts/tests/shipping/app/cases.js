// What a page can ask of the library beyond one run. Each case resolves to plain data.
import { defineModel, simulate, start } from "tidewarp";
import { model } from "./model.js";

export const ticker = defineModel({ url: import.meta.url, params: { endless: false }, events: { tick: {} } }).process(
  "clock",
  {
    count: 2,
    init: (ctx) => (ctx.send(ctx.self, 1, "tick"), {}),
    on: {
      tick(_state, _event, ctx) {
        if (ctx.params.endless) tell("stuck");
        while (ctx.params.endless);
      },
    },
    commit: { tick: (_state, _event, { self }) => void setTimeout(() => tell(`written ${self}`), 100) },
  },
);

function tell(news) {
  new BroadcastChannel(news).postMessage(news);
}

function hear(news) {
  const channel = new BroadcastChannel(news);
  return new Promise((resolve) => (channel.onmessage = ({ data }) => resolve(data, channel.close())));
}

/** A run with no end, which only the page's own timers and frames can pause. */
export async function pauseFromPage(workers) {
  const simulation = await start(model, { workers });
  const { setTimeout } = globalThis;
  let timersSet = 0;
  globalThis.setTimeout = (...args) => (timersSet++, setTimeout(...args));
  const running = simulation.advanceTo();
  for (let turn = 0; turn < 5; turn++) {
    await new Promise((resolve) => setTimeout(resolve));
    await new Promise(requestAnimationFrame);
  }
  simulation.pause();
  const { reason, stats } = await running;
  globalThis.setTimeout = setTimeout;
  await simulation.close();
  return { reason, workers: stats.workers, timersSet };
}

export async function abortEndlessHandler() {
  const controller = new AbortController();
  void hear("stuck").then(() => controller.abort());
  return simulate(ticker, { workers: 2, params: { endless: true }, signal: controller.signal }).catch(
    ({ code }) => code,
  );
}

export async function finishLateWrites() {
  const written = Promise.all([hear("written 0"), hear("written 1")]);
  await simulate(ticker, { workers: 2 });
  return written;
}
