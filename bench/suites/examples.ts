// Each example as one simulation. `replicate.ts` has the call centre as replications, which suits it better.
import type { AnyModel, Result, SimulateOptions } from "tidewarp";
import airTraffic from "../../examples/air-traffic/model.ts";
import { type Airport, connect, type Place } from "../../examples/air-traffic/network.ts";
import callCentre, { measure as measureCalls } from "../../examples/call-centre/model.ts";
import { randomGraph } from "../../examples/epidemic/graph.ts";
import epidemic, { measure as measureOutbreak } from "../../examples/epidemic/model.ts";
import jackson, { measure as measureJobs } from "../../examples/jackson/model.ts";
import { defineSuite, type Group, measure, onEachChoiceOfThreads } from "../harness.ts";

function group<M extends AnyModel>(
  title: string,
  model: M,
  options: (scale: number) => SimulateOptions<M>,
  digestOf: (result: Result<M>) => number,
): Group {
  const contestants = onEachChoiceOfThreads((workers, scale) =>
    measure(model, { ...options(scale), workers }, digestOf),
  );
  return { title, contestants };
}

/** 3,000 airports on a grid, each joined to six others. */
function world(): Airport[] {
  const places = Array.from({ length: 3000 }, (_, index): Place => {
    return { code: `A${index}`, name: "", latitude: (index % 50) - 25, longitude: Math.floor(index / 50) };
  });
  return connect(
    places.flatMap((place, index) =>
      [1, 50, 707].map((step): [Place, Place] => [place, places[(index + step) % 3000]]),
    ),
  );
}

export default defineSuite([
  group(
    "call centre",
    callCentre,
    (scale) => ({ until: 3600 + 2e7 * scale }),
    (result) => measureCalls(result).wait,
  ),
  group(
    "Jackson network",
    jackson,
    (scale) => ({ until: 50 + 1e5 * scale }),
    (result) => measureJobs(result).time,
  ),
  group(
    "epidemic",
    epidemic,
    (scale) => ({ params: { graph: randomGraph(Math.ceil(1e6 * scale), 8) } }),
    (result) => measureOutbreak(result).finalSize,
  ),
  group(
    "air traffic",
    airTraffic,
    (scale) => ({ params: { airports: world() }, until: 30_000 * scale }),
    (result) => (result.column("airport", "minutesLate") as Float64Array).reduce((sum, minutes) => sum + minutes),
  ),
]);
