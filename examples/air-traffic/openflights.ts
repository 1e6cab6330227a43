// Reads the airports and routes of OpenFlights (openflights.org), which are under the Open Database License.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { type Airport, connect, type Place } from "./network.ts";

/** `skipped` counts the routes that name an airport which `airports.dat` lacks. */
export function readOpenFlights(folder: string): { airports: Airport[]; skipped: number } {
  const places = new Map<number, Place>();
  for (const { cells, id, degrees } of readRows(join(folder, "airports.dat"), 0)) {
    const code = [cells[4], cells[5]].find((cell) => !isEmpty(cell))?.toUpperCase() ?? cells[0];
    places.set(id(0), { code, name: cells[1], latitude: degrees(6, 90), longitude: degrees(7, 180) });
  }
  const routes = readRows(join(folder, "routes.dat"), 3).map(({ cells, id }) =>
    [3, 5].map((column) => (isEmpty(cells[column]) ? undefined : places.get(id(column)))),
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
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8: save it as that`);
  const text = bytes.toString().replaceAll("\r\n", "\n");
  const { delimiter } = Papa.parse(text, { skipEmptyLines: "greedy", preview: 10 }).meta;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, transform: (cell) => cell.trim() });
  if (errors.length > 0) throw new Error(`${file}, row ${errors[0].row! + 1}: ${errors[0].message}`);
  const first = data.findIndex((cells) => /^\d/.test(cells[idColumn]) && cells.slice(1).filter(Boolean).length > 2);
  if (first < 0) throw new Error(`${file} has no id in column ${idColumn + 1}, where OpenFlights has one`);

  return data.flatMap((cells, row) => {
    function read(column: number, fits: boolean, expected: string): number {
      if (fits) return Number(cells[column]);
      throw new Error(`${file}, row ${row + 1}, column ${column + 1}: "${cells[column] ?? ""}" is not ${expected}`);
    }
    const id = (column: number) => read(column, /^\d+(\.0)?$/.test(cells[column]), "an id, in digits alone");
    const degrees = (column: number, most: number) => {
      const fits = cells[column] !== "" && Math.abs(Number(cells[column])) <= most;
      return read(column, fits, `degrees from -${most} to ${most}, with a decimal point`);
    };
    return row < first || cells.every(isEmpty) ? [] : [{ cells, id, degrees }];
  });
}
