// npm run soak: see `usage`.
import { type ChildProcess, fork } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { inspect, parseArgs } from "node:util";
import { runPastWrap } from "./long-run.ts";
import { plantedFaults } from "./planted.ts";
import { mark, type Marks } from "./referee.ts";
import { drawScenario } from "./scenario.ts";

const usage = `npm run soak -- [options]
  --seconds N  run seeds for this long (default: 60)
  --seeds N    run this many
  --from S     start at this seed (default: a random one)
  --seed S     replay one seed, and show its scenario
  --threads    run the seeds on real threads, where the interleaving cannot be replayed
  --jobs N     processes that share the seeds (default: one a core, or 1 with --threads)
  --planted    plant each fault in the kernel in turn, and run seeds until one catches it
  --long N     run over N events on one thread and check them; 2^32 is 4294967296`;

const HANG_MILLISECONDS = 60_000;
const PLANTED_SEEDS = 20_000;
const MOST_FAILURES = 10;

const numeric = ["seconds", "seeds", "from", "seed", "jobs", "long"];
const { values } = parseArgs({
  options: Object.fromEntries([
    ...numeric.map((name) => [name, { type: "string" }]),
    ...["threads", "planted", "help"].map((name) => [name, { type: "boolean" }]),
  ]),
});
for (const name of numeric.filter((name) => name in values)) {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} must be a whole number, not "${values[name]}"`);
  values[name] = Number(values[name]);
}

/** Runs trials in a child process, and replaces it if it hangs or dies. */
class Runner {
  private child: ChildProcess | undefined;

  async run(request: { seed: number; threads?: boolean; fault?: string }): Promise<{ failure?: string; marks: Marks }> {
    const child = (this.child ??= fork(new URL("./runner.ts", import.meta.url)));
    const finished = new AbortController();
    const timer = setTimeout(() => child.kill("SIGKILL"), HANG_MILLISECONDS);
    child.send(request);
    const answer = await Promise.race([
      once(child, "message", finished).then(([message]) => message),
      once(child, "exit", finished).then(([code]) => {
        this.child = undefined;
        return { failure: code === null ? "The run hung or was killed" : `The process exited with ${code}`, marks: {} };
      }),
    ]);
    clearTimeout(timer);
    finished.abort();
    return answer;
  }

  close(): void {
    this.child?.kill();
  }
}

async function soak(): Promise<boolean> {
  const { threads, seed: only, from = only ?? randomInt(2 ** 40) } = values;
  const { seeds = only === undefined ? Infinity : 1, seconds = seeds === Infinity ? 60 : Infinity } = values;
  const { jobs = threads ? 1 : availableParallelism() } = values;
  if (only !== undefined) console.log(inspect(drawScenario(only), { depth: null }));
  const total: Marks = {};
  let [begun, failures] = [0, 0];
  const work = async (runner: Runner) => {
    while (begun < seeds && performance.now() < 1000 * seconds && failures < MOST_FAILURES) {
      const seed = from + begun++;
      if (begun % 10_000 === 0) console.log(`${begun} seeds`);
      const { failure, marks } = await runner.run({ seed, threads });
      for (const name in marks) mark(total, name, marks[name]);
      if (failure === undefined) continue;
      failures++;
      console.log(`${failure}\nTo replay: npm run soak -- --seed ${seed}${threads ? " --threads" : ""}\n`);
    }
    runner.close();
  };
  await Promise.all(Array.from({ length: jobs }, () => work(new Runner())));
  console.log(total);
  console.log(`${failures} of ${begun} seeds from ${from} failed, in ${Math.round(performance.now() / 1000)} s`);
  return failures === 0;
}

async function catchPlanted(): Promise<boolean> {
  const runner = new Runner();
  const faults = Object.keys(plantedFaults);
  let caught = 0;
  for (const fault of faults) {
    let verdict = `NOT CAUGHT by ${PLANTED_SEEDS} seeds`;
    for (let seed = 0; seed < PLANTED_SEEDS; seed++) {
      const { failure } = await runner.run({ seed, fault });
      if (failure === undefined) continue;
      // A process exits by itself only if the fault could not be planted.
      if (failure.startsWith("The process exited")) verdict = "NOT PLANTED";
      else if ((await runner.run({ seed })).failure !== undefined) verdict = `seed ${seed} FAILS WITHOUT THE FAULT`;
      else [verdict, caught] = [`seed ${seed}: ${failure.split("\n")[0].slice(0, 100)}`, caught + 1];
      break;
    }
    console.log(`${fault}\n    ${verdict}`);
  }
  runner.close();
  console.log(`${caught} of ${faults.length} planted faults were caught`);
  return caught === faults.length;
}

if (values.help) console.log(usage);
else if (values.long !== undefined) console.log(await runPastWrap(values.long));
else process.exitCode = (await (values.planted ? catchPlanted() : soak())) ? 0 : 1;
