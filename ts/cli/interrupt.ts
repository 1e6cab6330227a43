import { constants } from "node:os";

const signals = ["SIGINT", "SIGTERM"] as const;
/** A terminal and `npm` each pass on the same Ctrl-C. */
const ECHO_MILLISECONDS = 500;

/** Turns the first Ctrl-C or SIGTERM into a call of `stop` and the usual exit code. A second ends the program. */
export function onInterrupt(stop: () => void): void {
  let firstAt: number | undefined;
  for (const signal of signals) {
    process.on(signal, () => {
      if (firstAt === undefined) {
        firstAt = performance.now();
        process.exitCode = 128 + constants.signals[signal];
        stop();
      } else if (performance.now() - firstAt > ECHO_MILLISECONDS) {
        process.removeAllListeners(signal).kill(process.pid, signal);
      }
    });
  }
}
