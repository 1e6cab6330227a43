// Reads the airports and routes of OpenFlights (openflights.org), which are under the Open Database License.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { type Airport, connect, type Place } from "./network.ts";

/** `skipped` counts the routes that name an airport which `airports.dat` lacks. */
export function readOpenFlights(folder: string): { airports: Airport[]; skipped: number } {
  const places = new Map<number, Place>();
  for (const { cells, number } of readRows(join(folder, "airports.dat"), 0)) {
    const id = number(0, "id");
    const code = [cells[4], cells[5]].find((cell) => !isEmpty(cell))?.toUpperCase() ?? String(id);
    places.set(id, {
      code,
      name: cells[1],
      latitude: number(6, "latitude", 90),
      longitude: number(7, "longitude", 180),
    });
  }
  const routes = readRows(join(folder, "routes.dat"), 3).map(({ cells, number }) =>
    [3, 5].map((column) => (isEmpty(cells[column]) ? undefined : places.get(number(column, "airport id")))),
  );
  const known = routes.filter((ends): ends is [Place, Place] => !ends.includes(undefined));
  const airports = connect(known);
  if (airports.length === 0) throw new Error(`No route in ${folder} joins two of its airports`);
  return { airports, skipped: routes.length - known.length };
}

/** OpenFlights writes `\N` for no value. A cell that is missing altogether is not empty, but an error. */
function isEmpty(cell: string): boolean {
  return cell === "" || cell?.toUpperCase() === "\\N";
}

/** The rows of a file, without empty ones and any headings before the first id. */
function readRows(file: string, idColumn: number) {
  const text = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  const { delimiter } = Papa.parse(text, { skipEmptyLines: "greedy", preview: 10 }).meta;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, transform: (cell) => cell.trim() });
  if (errors.length > 0) throw new Error(`${file}, row ${errors[0].row! + 1}: ${errors[0].message}`);
  const first = data.findIndex((cells) => /^\d+$/.test(cells[idColumn]));
  if (first < 0) throw new Error(`${file} has no id in column ${idColumn + 1}: it must be OpenFlights' CSV, in UTF-8`);
  return data.flatMap((cells, row) => {
    function number(column: number, name: string, most = Infinity): number {
      if (cells[column] && Math.abs(Number(cells[column])) <= most) return Number(cells[column]);
      const expected = most < Infinity ? `a number from -${most} to ${most}, with a decimal point` : "a number";
      throw new Error(`${file}, row ${row + 1}: the ${name} must be ${expected}, not "${cells[column] ?? ""}"`);
    }
    return row < first || cells.every(isEmpty) ? [] : [{ cells, number }];
  });
}
