// Where does the delay go when one airport closes for four hours?
// Arguments, both optional: a folder with OpenFlights' airports.dat and routes.dat, and the code of the airport.
import { closureDelays } from "./closure.ts";
import { smallNetwork } from "./network.ts";
import { readOpenFlights } from "./openflights.ts";

async function main(folder?: string, wanted?: string): Promise<void> {
  const { airports, skipped } = folder ? readOpenFlights(folder) : { airports: smallNetwork(), skipped: 0 };
  const code = wanted?.toUpperCase() ?? airports.toSorted((a, b) => b.routes.length - a.routes.length)[0].code;
  const index = airports.findIndex((airport) => airport.code === code);
  if (index < 0) throw new Error(`No airport with routes has the code ${code}`);
  if (folder) console.log(`Data: OpenFlights (Open Database License). ${skipped} routes name an unknown airport.`);

  const delays = await closureDelays({ airports }, index);
  const total = delays.reduce((sum, minutes) => sum + minutes);
  const direct = new Set(airports[index].routes.map(({ to }) => to));
  const rows = airports.map(({ code, name }, at) => ({
    code,
    name,
    flights: at === index ? "closed" : direct.has(at) ? "direct" : "indirect",
    hours: Math.round(delays[at] / 6) / 10,
    share: `${((100 * delays[at]) / total).toFixed(1)}%`,
  }));
  const reached = delays.filter((minutes) => minutes >= 15).length;
  console.log(`Closing ${code} for four hours adds ${Math.round(total / 60)} hours of arrival delay.`);
  console.log(`${reached} of ${airports.length} airports get a quarter of an hour or more. The worst hit:`);
  console.table(rows.sort((a, b) => b.hours - a.hours).slice(0, 10));
}

await main(process.argv[2], process.argv[3]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
