import cliProgress, { type Options, SingleBar } from "cli-progress";
import type { Progress } from "../engine/result.ts";
import { efficiency, eventsPerSecond, figures } from "./figures.ts";

/** One line on standard error, if that is a terminal. It appears with the first update, and leaves no trace. */
export class ProgressBar {
  private bar: SingleBar | undefined;

  /** `fraction` is undefined where the end is not known. */
  update(fraction: number | undefined, text: string): void {
    if (!process.stderr.isTTY) return;
    if (this.bar === undefined) {
      const format = fraction === undefined ? "{text}" : "{bar} {percentage}%  {text}{eta_formatted}";
      const look = { barsize: 16, barCompleteChar: "█", barIncompleteChar: "░" };
      // With `linewrap` the library cuts a long line, and leaves the terminal's settings alone.
      this.bar = new SingleBar({
        ...look,
        format,
        formatTime,
        clearOnComplete: true,
        linewrap: true,
        gracefulExit: false,
      });
      this.bar.start(1, fraction ?? 0, { text });
    }
    this.bar.update(fraction ?? 0, { text });
  }

  showRun(progress: Progress, fraction = progress.until < Infinity ? progress.gvt / progress.until : undefined): void {
    const { gvt, workers } = progress;
    const speed = `${figures.compact(eventsPerSecond(progress))} events/s`;
    const threads = workers > 1 ? `  ${figures.percent(efficiency(progress))} kept` : "";
    this.update(fraction, `time ${figures.compact(gvt)}  ${speed}${threads}`);
  }

  clear(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}

/** The library's estimate is a word, such as "INF", until it has one. */
function formatTime(seconds: number, options: Options, roundTo: number): string {
  return seconds > 0 ? `  ${cliProgress.Format.TimeFormat(seconds, options, roundTo)} left` : "";
}
