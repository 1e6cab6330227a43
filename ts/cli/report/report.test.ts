import { expect, test } from "vitest";
import { advise } from "./advice.ts";
import { rank } from "./ranking.ts";
import { Timeline } from "./timeline.ts";

test("a ranking is the ten highest, without those that have none", () => {
  const counts = Float64Array.from({ length: 100 }, (_, id) => (id * 37) % 100);
  expect(rank(counts, String).map(({ count }) => count)).toEqual([99, 98, 97, 96, 95, 94, 93, 92, 91, 90]);
  expect(rank(Float64Array.of(0, 1, 3), String)).toEqual([
    { name: "2", count: 3, share: 0.75 },
    { name: "1", count: 1, share: 0.25 },
  ]);
});

test("a long run keeps a bounded number of samples, from its start to its end", () => {
  const at = (seconds) => ({
    seconds,
    gvt: seconds,
    committed: 30 * seconds,
    processed: 40 * seconds,
    rolledBack: 10 * seconds,
    memoryBytes: 2 ** 21,
  });
  const timeline = new Timeline();
  for (let second = 1; second < 100_000; second++) timeline.add(at(second));
  const { seconds, speed, efficiency, memory } = timeline.series(0, at(100_000));
  expect(seconds.length).toBeLessThan(1003);
  expect(Math.max(...seconds.slice(1).map((second, index) => second - seconds[index]))).toBeLessThan(250);
  expect([speed, efficiency, memory].map((values) => [...new Set(values)])).toEqual([
    [null, 30],
    [null, 75],
    [null, 2],
  ]);
});

const calm = {
  workers: 2,
  seconds: 9,
  processed: 100,
  rolledBack: 1,
  antiMessages: 1,
  lazyMatched: 0,
  peakBytes: 2 ** 20,
};

test.each([
  [{}, {}, /^Nothing stands out/],
  [{ rolledBack: 10 }, { culprits: [{ name: "feed[1]", share: 0.6 }] }, /^Late events from feed\[1\] caused 60%/],
  [{ rolledBack: 40 }, {}, /^40% of the events run were rolled back/],
  [{}, { flags: { cancellation: "lazy" } }, /^Lazy cancellation saved only 0%/],
  [{}, { flags: { memoryLimit: 2 ** 20 } }, /^Memory reached 1 MB/],
  [{}, { samples: [1e8, 2e8, 3e8].map((memoryBytes) => ({ memoryBytes })) }, /^Memory kept growing/],
  [{ workers: 1 }, {}, /^The run ended on one thread/],
])("advice for %j %j", (stats, rest, advice) => {
  const findings = {
    pause: { stats: { ...calm, ...stats } },
    flags: {},
    samples: [],
    busiest: [],
    culprits: [],
    ...rest,
  };
  expect(advise(findings)).toEqual([expect.stringMatching(advice)]);
});
