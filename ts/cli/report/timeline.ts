import type { Progress } from "../../engine/result.ts";
import { efficiency } from "../figures.ts";

const MOST_SAMPLES = 1000;

export type Sample = Pick<Progress, "seconds" | "gvt" | "committed" | "processed" | "rolledBack" | "memoryBytes">;

/** One value for each sample, or `null` where it has none. */
export type Series = Record<"seconds" | "gvt" | "speed" | "efficiency" | "memory", (number | null)[]>;

/** A run's progress over wall time. It keeps a bounded number of samples, evenly spread, however long the run. */
export class Timeline {
  samples: Sample[] = [];
  private stride = 1;
  private offered = 0;

  add(sample: Sample): void {
    if (this.offered++ % this.stride !== 0) return;
    this.samples.push(sample);
    if (this.samples.length < MOST_SAMPLES) return;
    this.samples = this.samples.filter((_, index) => index % 2 === 0);
    this.stride *= 2;
  }

  /** Speed and efficiency are over the span that ends at each sample. */
  series(startTime: number, end: Sample): Series {
    const start = { seconds: 0, gvt: startTime, committed: 0, processed: 0, rolledBack: 0, memoryBytes: NaN };
    // A very short last span would show only noise.
    const points = [start, ...this.samples.filter(({ seconds }) => seconds < end.seconds - 0.05), end];
    const overSpans = (figure: (gain: (name: keyof Sample) => number) => number): (number | null)[] =>
      points.map((point, index) => (index === 0 ? null : figure((name) => point[name] - points[index - 1][name])));
    return {
      seconds: points.map(({ seconds }) => seconds),
      gvt: points.map(({ gvt }) => gvt),
      speed: overSpans((gain) => Math.max(gain("committed"), 0) / gain("seconds")),
      efficiency: overSpans(
        (gain) => 100 * efficiency({ processed: gain("processed"), rolledBack: gain("rolledBack") }),
      ),
      memory: points.map(({ memoryBytes }, index) => (index === 0 ? null : memoryBytes / 2 ** 20)),
    };
  }
}
