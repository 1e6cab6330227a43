import type { Progress, Result } from "../../engine/result.ts";
import type { Simulation } from "../../engine/simulation.ts";
import { replaceFile } from "../files.ts";
import type { EngineFlags } from "../flags.ts";
import { describeRun } from "../summary.ts";
import { advise } from "./advice.ts";
import { renderPage } from "./page.ts";
import { rank } from "./ranking.ts";
import { Timeline } from "./timeline.ts";

/** Watches a run with the `profile` option, and then writes a page about it. */
export class Report {
  private readonly timeline = new Timeline();
  private memoryBytes: number | undefined;

  constructor(
    private readonly path: string,
    private readonly modelPath: string,
    private readonly flags: EngineFlags,
  ) {}

  observe(progress: Progress): void {
    this.timeline.add(progress);
    this.memoryBytes = progress.memoryBytes;
  }

  write(simulation: Simulation, startTime: number, result: Result): Promise<void> {
    const { stats, now, profile } = result;
    const nameOf = (id: number): string => {
      const { kind, index } = simulation.locate(id);
      return `${kind}[${index}]`;
    };
    const [busiest, culprits] = [rank(profile!.events, nameOf), rank(profile!.undone, nameOf)];
    const end = { ...stats, gvt: now, memoryBytes: this.memoryBytes ?? stats.peakBytes };
    const page = renderPage({
      title: `Tidewarp run of ${this.modelPath}`,
      facts: describeRun(result),
      advice: advise({ pause: result, flags: this.flags, samples: this.timeline.samples, busiest, culprits }),
      series: this.timeline.series(startTime, end),
      busiest,
      culprits,
    });
    return replaceFile(this.path, page);
  }
}
