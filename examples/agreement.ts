import { summarize, type Replication } from "tidewarp";
import { expect } from "vitest";

/** For tests: each mean is within 4 standard errors of theory, and those errors are at most `precision` of it. */
export function expectAgreement(runs: Replication[], theory: Record<string, number>, precision: number): void {
  const rows = summarize(runs);
  for (const [metric, expected] of Object.entries(theory)) {
    const { mean, standardError } = rows.find((row) => row.metric === metric)!;
    expect(Math.abs(mean - expected), `${metric} is ${mean}, not ${expected}`).toBeLessThan(4 * standardError);
    expect(standardError, `the error of ${metric}`).toBeLessThan(precision * expected);
  }
}
