import { existsSync, renameSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { waitFor, workspace } from "./harness.ts";

const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

test.each(["csv", "ndjson"])("after kill -9 again and again, the %s file equals the unbroken run's", async (format) => {
  const { begin, json, path, read, write } = workspace();
  write("orders.csv", 'time,type,index,amount,rush,note\n1,order,0,5,no,"two\nlines"\n9000,order,1,7,yes,late\n');
  const line = "run shop --until 12000 --seed 3 --param lateFrom=5000 --events orders.csv";
  const unbroken = await json(`${line} --out whole.${format}`);
  const again = `${line} --out rows.${format} --checkpoint run.ck --resume run.ck --every 20ms`;
  const grown = (share) => () => sizeOf(path(`rows.${format}`)) > share * sizeOf(path(`whole.${format}`));
  const midWrite = () => existsSync(path("run.ck.partial")) || existsSync(path(`rows.${format}.partial`));
  const moments = [() => true, grown(0.1), () => grown(0.2)() && (midWrite() || grown(0.3)()), grown(0.45), grown(0.6)];
  let kills = 0;
  for (const [attempt, moment] of moments.entries()) {
    const { child, ended } = begin(`${again} --workers ${1 + (attempt % 2)}`);
    await waitFor(child, moment);
    child.kill("SIGKILL");
    const { signal, code } = await ended;
    if (signal === "SIGKILL") kills++;
    else expect(code).toBe(0);
  }
  const last = await json(again);
  expect(kills).toBeGreaterThan(1);
  expect(last.stats.committed).toBeLessThan(unbroken.stats.committed);
  expect(last).toMatchObject({ rows: unbroken.rows, measure: unbroken.measure });
  expect(read(`rows.${format}`) === read(`whole.${format}`)).toBe(true);
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s saves the run, and ends with %i", async (signal, exitCode) => {
  const { begin, json, path, read } = workspace();
  const { child, ended } = begin("run shop --workers 2 --out rows.csv --checkpoint run.ck --json");
  await waitFor(child, () => sizeOf(path("rows.csv")) > 1000);
  child.kill(signal);
  const { code, stdout } = await ended;
  const { reason, rows, now } = JSON.parse(stdout);
  expect([code, reason, read("rows.csv").split("\n").length]).toEqual([exitCode, "interrupted", rows + 2]);
  const until = Math.ceil(now) + 5;
  const [resumed] = await Promise.all([
    json(`run shop --resume run.ck --until ${until} --out rows.csv`),
    json(`run shop --until ${until} --out whole.csv`),
  ]);
  expect(resumed.stats.committed).toBe(resumed.rows - rows);
  expect(read("rows.csv") === read("whole.csv")).toBe(true);
});

test("a run that stopped itself stops at the same event when it is resumed", async () => {
  const { json } = workspace();
  const line = "run shop --until 99 --param stopAt=9 --out rows.csv --checkpoint run.ck --resume run.ck";
  const { now, rows } = await json(line);
  expect(await json(line)).toMatchObject({ reason: "stopped", now, rows });
});

test("a resume that would lose rows or double a trace is refused; a fork gets a file of its own", async () => {
  const { json, tidewarp, path, read, write } = workspace();
  write("audits.csv", "time,type\n30,audit\n");
  const { rows } = await json("run shop --until 20 --out rows.csv --checkpoint run.ck --events audits.csv");
  renameSync(path("rows.csv"), path("moved.csv"));
  write("other.csv", read("moved.csv").replaceAll("sale", "sold"));
  write("audits.csv", "time,type\n30,audit\n31,audit\n");
  const refusals = {
    "--out rows.csv": /no rows.csv with the rows so far/,
    "--out other.csv": /does not hold the \d+ rows/,
    "--checkpoint run.ck": /Give --out again/,
    "--events audits.csv": /has changed since/,
    "--checkpoint run.ck --out moved.csv --param mean=2": /mean is 1, not 2. Delete it to start again/,
    "--until 5": /before the checkpoint's time, 20/,
  };
  for (const [flags, message] of Object.entries(refusals))
    expect(await tidewarp(`run shop --resume run.ck ${flags}`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  expect(await json("run shop --resume run.ck --out moved.csv")).toMatchObject({ resumedAt: 20, now: 20, rows });
  const fork = await json("run shop --resume run.ck --until 21 --param label=fork --out fork.csv");
  expect(read("fork.csv").match(/^20\..*,fork,/gm)).toHaveLength(fork.rows);
});
