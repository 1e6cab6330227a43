// Every way of saving state, at three sizes.
import type { AnyModel } from "tidewarp";
import { type Contestant, defineSuite, measure } from "../harness.ts";
import { copy, digestOf, fields, immutable, undo } from "../models/saving.ts";

const ways: [string, AnyModel, number][] = [
  ["fields", fields, 10_000],
  ["undo", undo, 10_000],
  ["copy", copy, 4000],
  ["immutable", immutable, 200],
];
const sizes = {
  "64 B": { cells: 8 },
  "4 KB": { cells: 512 },
  "1 MB": { cells: 131_072 },
  "1 MB, scattered": { cells: 131_072, scattered: true },
};

export default defineSuite(
  ways.flatMap(([way, model, until]) =>
    [1, 2].map((workers) => ({
      title: `${way} on ${workers}`,
      contestants: Object.fromEntries(
        Object.entries(sizes).map(([size, params]): [string, Contestant] => [
          size,
          async (scale) => {
            const { digest, note, ...run } = await measure(model, { params, workers, until: until * scale }, digestOf);
            return { ...run, note: `${note} digest ${digest}`.trim() };
          },
        ]),
      ),
    })),
  ),
);
