import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { Channel } from "./channel.ts";

const limits = { frameBytes: 64, creditBytes: 512 };

/** Two ends, with the frames on their way to each, and the messages that each has got. */
function pair() {
  const frames = [[], []];
  const got = [[], []];
  const ends = [0, 1].map(
    (end) =>
      new Channel(
        limits,
        (frame) => frames[1 - end].push(frame),
        (message) => got[end].push(message),
      ),
  );
  const settle = () => {
    while (frames.flat().length > 0)
      for (const end of [0, 1]) for (const frame of frames[end].splice(0)) ends[end].receive(frame);
  };
  ends[0].greet();
  return { frames, got, ends, settle };
}

test("messages of any size arrive once and in order, though frames are lost, repeated and reordered", () => {
  let resent = 0;
  for (let seed = 0; seed < 24; seed++) {
    const random = seedrandom(`channel ${seed}`);
    const below = (count) => Math.floor(random() * count);
    const loss = [0.02, 0.2, 0.5][seed % 3];
    const { frames, got, ends } = pair();
    const sent = [[], []];
    for (let step = 0; step < 200_000 && got.flat().length < 60; step++) {
      const end = below(2);
      if (sent[end].length < 30 && random() < 0.1) {
        sent[end].push(Uint8Array.from({ length: [0, 1, 47, 48, 900][below(5)] }, () => below(256)));
        ends[end].send(sent[end].at(-1));
      } else if (random() < 0.02) ends[end].tick();
      else if (frames[end].length > 0) {
        const at = seed % 2 && below(Math.min(frames[end].length, 4));
        const frame = random() < 0.05 ? frames[end][at] : frames[end].splice(at, 1)[0];
        expect(frame.length).toBeLessThanOrEqual(limits.frameBytes);
        if (random() >= loss) ends[end].receive(frame);
      }
    }
    expect(got.flat()).toHaveLength(60);
    expect(got.flat().map(String)).toEqual(sent.toReversed().flat().map(String));
    resent += ends[0].resentFrames;
  }
  expect(resent).toBeGreaterThan(0);
});

test("a receiver that stalls is sent no more than the credit, and nothing twice", () => {
  const { frames, got, ends, settle } = pair();
  settle();
  ends[0].send(new Uint8Array(100_000));
  for (let tick = 0; tick < 50; tick++) ends[0].tick();
  const data = frames[1].filter((frame) => frame.length > 17);
  expect(data.reduce((sum, frame) => sum + frame.length, 0)).toBe(limits.creditBytes);
  expect(ends[0]).toMatchObject({ congested: true, silentTicks: 50 });
  settle();
  expect(got[1][0]).toHaveLength(100_000);
  expect(ends[0]).toMatchObject({ congested: false, silentTicks: 0, resentFrames: 0 });
});

test("a gap is made good at once if a frame follows it, and otherwise after a tick", () => {
  const { frames, got, ends, settle } = pair();
  settle();
  for (const byte of [1, 2]) ends[0].send(Uint8Array.of(byte));
  frames[1].shift();
  settle();
  expect(got[1].join()).toBe("1,2");
  ends[0].send(Uint8Array.of(3));
  frames[1].shift();
  ends[0].tick();
  settle();
  expect(got[1].join()).toBe("1,2,3");
});
