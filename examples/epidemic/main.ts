// One outbreak among a million people, or as many as the argument says.
import { simulate } from "tidewarp";
import { randomGraph } from "./graph.ts";
import model, { measure } from "./model.ts";
import { finalSize } from "./theory.ts";

const people = Number(process.argv[2] ?? 1_000_000);
if (!(Number.isInteger(people) && people > 0)) throw new Error(`${process.argv[2]} is not a number of people`);
const meanContacts = 8;
const result = await simulate(model, { seed: 1, params: { graph: randomGraph(people, meanContacts) } });

const infectedAt = result.column("person", "infectedAt");
const recoveredAt = result.column("person", "recoveredAt");
for (let day = 0; day < result.now; day += 7) {
  const infectious = infectedAt.filter((time, person) => time <= day && day < recoveredAt[person]).length;
  const bar = "#".repeat(Math.round((250 * infectious) / people));
  console.log(`day ${String(day).padStart(3)} ${String(infectious).padStart(8)} infectious ${bar}`);
}

// A case exposes a contact if that comes before its recovery.
const { meanDaysInfectious, meanDaysToExpose } = model.params;
const reproduction = (meanContacts * meanDaysInfectious) / (meanDaysInfectious + meanDaysToExpose);
console.log(`Final size ${measure(result).finalSize.toFixed(4)}; theory ${finalSize(reproduction).toFixed(4)}`);
