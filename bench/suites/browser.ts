// PHOLD in Node and in Chromium, which loads the package's files for pages with no bundler.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sirv from "sirv";
import which from "which";
import { type Contestant, defineSuite, type Measurement } from "../harness.ts";

interface Job {
  /** Where to import the main entry and PHOLD from. */
  entries: [string, string];
  workload: "classic" | "dense" | "grain";
  until: number;
  workers: number;
}

/** Runs on both sides, so it uses nothing from outside itself. */
async function run({ entries, workload, until, workers }: Job): Promise<Measurement> {
  const { simulate }: typeof import("tidewarp") = await import(entries[0]);
  const { phold, pholdTotals, workloads }: typeof import("tidewarp/phold") = await import(entries[1]);
  const result = await simulate(phold, { params: workloads[workload], until, workers });
  const { digest } = pholdTotals(result.column("cell", "count"), result.column("cell", "digest"));
  return { count: result.stats.committed, seconds: result.stats.seconds, digest };
}

async function runInChromium(job: Omit<Job, "entries">): Promise<Measurement> {
  const files = sirv(fileURLToPath(new URL("build/browser", import.meta.resolve("tidewarp/package.json"))));
  const server = createServer((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    files(request, response, () => void response.setHeader("Content-Type", "text/html").end());
  });
  const browser = await chromium.launch({ executablePath: which.sync("chromium") });
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    // A browser goes on starting for a while, on the cores that the run needs.
    await setTimeout(1500);
    return await page.evaluate(run, { ...job, entries: ["/tidewarp.js", "/phold.js"] } satisfies Job);
  } finally {
    await browser.close();
    server.close();
  }
}

const runInNode: typeof runInChromium = (job) => run({ ...job, entries: ["tidewarp", "tidewarp/phold"] });
const untils = { classic: 5000, dense: 2500, grain: 150 };

export default defineSuite(
  (Object.keys(untils) as Job["workload"][]).map((workload) => {
    const on =
      (runner: typeof runInChromium, workers: number): Contestant =>
      (scale) =>
        runner({ workload, until: untils[workload] * scale, workers });
    return {
      title: workload,
      contestants: {
        "Node, 2 threads": on(runInNode, 2),
        "Chromium, 2 threads": on(runInChromium, 2),
        "Node, 1 thread": on(runInNode, 1),
        "Chromium, 1 thread": on(runInChromium, 1),
      },
    };
  }),
);
