// One model through the library and through the command line. Each is timed as a whole program, start-up included.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Contestant, defineSuite, type Group, type Measurement } from "../harness.ts";

const modelUrl = new URL("../models/parcels.ts", import.meta.url);
const { bin } = createRequire(import.meta.url)("tidewarp/package.json");
const binPath = fileURLToPath(new URL(bin.tidewarp, import.meta.resolve("tidewarp/package.json")));

function timeProgram(words: string[]): Measurement {
  const folder = mkdtempSync(join(tmpdir(), "tidewarp-"));
  try {
    const began = performance.now();
    const printed = execFileSync(process.execPath, words, { cwd: folder, encoding: "utf8" });
    const seconds = (performance.now() - began) / 1000;
    const { stats, measure } = JSON.parse(printed);
    return {
      count: stats.committed,
      seconds,
      digest: measure,
      note: `${(seconds - stats.seconds).toFixed(2)} s outside the run`,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function group(title: string, workers: number, until: number, reportEvery: number, flagSets: string[]): Group {
  const library =
    (listener: string): Contestant =>
    (scale) => {
      const script = `
        import { simulate } from ${JSON.stringify(import.meta.resolve("tidewarp"))};
        import model, { measure } from ${JSON.stringify(modelUrl)};
        const options = ${JSON.stringify({ workers, until: until * scale, params: { reportEvery } })};
        const result = await simulate(model, { ...options, ${listener} });
        console.log(JSON.stringify({ stats: result.stats, measure: measure(result) }));`;
      return timeProgram(["--input-type=module", "--eval", script]);
    };
  const command =
    (flags: string): Contestant =>
    (scale) => {
      const line = `--json --workers ${workers} --until ${until * scale} --param reportEvery=${reportEvery} ${flags}`;
      return timeProgram([binPath, "run", fileURLToPath(modelUrl), ...line.trim().split(" ")]);
    };
  return {
    title: `${title}, ${workers === 1 ? "1 thread" : `${workers} threads`}`,
    contestants: {
      library: library(""),
      "library, onOutput": library("onOutput() {}"),
      ...Object.fromEntries(flagSets.map((flags) => [`run ${flags}`.trim(), command(flags)])),
    },
  };
}

export default defineSuite(
  [1, 2].flatMap((workers) => [
    group("a row every 100 events", workers, 2000, 100, [
      "",
      "--out a.csv",
      "--checkpoint a.ck --every 500ms",
      "--report a.html",
    ]),
    group("a row an event", workers, 150, 1, ["--out a.csv", "--out a.ndjson"]),
  ]),
);
