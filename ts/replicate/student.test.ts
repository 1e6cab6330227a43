import jStat from "jstat";
import { expect, test } from "vitest";
import { studentPoint } from "./student.ts";

test.each([1, 2, 3, 4, 5, 30, 31, 999, 100_000])("agrees with jStat at %i degrees of freedom", (freedom) => {
  for (const confidence of [0.5, 0.9, 0.95, 0.99, 0.9999])
    expect(studentPoint(confidence, freedom) / jStat.studentt.inv((1 + confidence) / 2, freedom)).toBeCloseTo(1, 6);
});
