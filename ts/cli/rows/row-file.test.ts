import { appendFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { workspace } from "../../tests/command-line/harness.ts";
import { RowFile, rowOf } from "./row-file.ts";

async function written(name, outputs) {
  const { path, read } = workspace();
  const file = new RowFile(path(name), ["time"]);
  for (const output of outputs) await file.add(rowOf({ time: 1 }, output));
  await file.close();
  return read(name);
}

test("text that a spreadsheet would run stays text, and numbers stay numbers", async () => {
  const formulas = ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", "=A1\n+2"];
  const others = [-5, -5n, 'a "b", c', "é\nü"];
  const text = await written(
    "a.csv",
    [...formulas, ...others].map((cell) => ({ "=name": cell })),
  );
  const cells = Papa.parse(text, { delimiter: ",", skipEmptyLines: true }).data.map((row) => row[1]);
  expect(cells).toEqual(["'=name", ...formulas.map((formula) => `'${formula}`), ...others.map(String)]);
});

test("all plain data has a spelling", async () => {
  const outputs = [7, [1n], { map: new Map([[1, new Set([NaN])]]), bytes: new Uint8Array(1) }, { time: -Infinity }];
  expect(await written("a.ndjson", outputs)).toBe(
    '{"time":1,"value":7}\n{"time":1,"value":["1"]}\n{"time":1,"map":[[1,["NaN"]]],"bytes":[0]}\n{"time":"-Infinity"}\n',
  );
  expect(await written("a.csv", outputs)).toBe(
    'time,value,map,bytes\n1,7,,\n1,"[""1""]",,\n1,,"[[1,[""NaN""]]]",[0]\n-Infinity,,,\n',
  );
  expect(await written("a.csv", [])).toBe("time\n");
});

test("a file resumes from each of its marks, also after it has gained columns and a torn row", async () => {
  const { path, read } = workspace();
  const rows = [{ a: 'x"\né' }, { a: 2 }, { "-b": "y\n" }, { a: 4 }, { 'c,"': 5 }];
  const expected = `time,a,"'-b","c,"""\n,"x""\né",,\n,2,,\n,,"y\n",\n,4,,\n,,,5\n`;
  const first = new RowFile(path("a.csv"), ["time"]);
  const marks = [await first.mark()];
  for (const row of rows) {
    first.add(row);
    marks.push(await first.mark());
  }
  await first.close();
  for (const mark of marks) {
    expect(read("a.csv")).toBe(expected);
    appendFileSync(path("a.csv"), ',"tor');
    const file = new RowFile(path("a.csv"), ["time"]);
    await file.resume(mark);
    for (const row of rows.slice(mark.rowCount)) file.add(row);
    expect(await file.mark()).toEqual(marks.at(-1));
    await file.close();
  }
});

test("a writer that awaits what it is given stays within two batches of the disk", async () => {
  const { path, read } = workspace();
  const file = new RowFile(path("a.ndjson"), []);
  const row = { text: "x".repeat(1000) };
  let waits = 0;
  for (let count = 0; count < 1000; count++) {
    const waiting = file.add(row);
    if (waiting) await waiting.then(() => waits++);
  }
  expect(waits).toBeGreaterThan(5);
  expect(waits).toBeLessThan(50);
  expect(read("a.ndjson").length).toBeGreaterThan(1_012_000 - 2 * 2 ** 16);
  await file.close();
});

test("a failed write is not lost", async () => {
  const file = new RowFile(workspace().path("gone/a.csv"), ["time"]);
  file.flush();
  await expect(file.close()).rejects.toThrow(/ENOENT/);
});
