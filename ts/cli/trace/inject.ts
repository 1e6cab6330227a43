import type { Simulation } from "../../engine/simulation.ts";
import { show } from "../../model/errors.ts";
import { isFieldType } from "../../model/field-types.ts";
import type { AnyModel } from "../../model/model.ts";
import { type DecimalMark, NumberReader } from "./numbers.ts";
import { type Sheet, simplify } from "./sheet.ts";

const truths = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

/** Injects an event for each row of a sheet, in the order of the rows. Returns how many. */
export function injectSheet(simulation: Simulation, model: AnyModel, sheet: Sheet, decimal?: DecimalMark): number {
  const [timeAt, typeAt, processAt, kindAt, indexAt] = ["time", "type", "process", "kind", "index"].map((name) =>
    sheet.column(name),
  );
  const types = Object.keys(model.events);
  const kinds = model.kinds.map(({ name }) => name);
  const plans = new Map(
    types.map((type) => {
      const fields = Object.entries(model.events[type]).map(([name, spec]) => {
        return { name, spec, column: sheet.column(`event.${name}`) ?? sheet.column(name) };
      });
      const handlers = model.kinds.filter(({ on }) => Object.hasOwn(on, type)).map(({ name }) => name);
      return [type, { fields, handlers }];
    }),
  );
  const numeric = [...plans.values()].flatMap(({ fields }) => fields.filter(({ spec }) => isFieldType(spec)));
  const numberColumns = [timeAt, ...numeric.map(({ column }) => column)].filter((column) => column !== undefined);
  const numbers = new NumberReader(sheet, numberColumns, decimal);
  const loners = new Set(kinds.filter((kind) => !hasSeveral(simulation, kind)));

  function target(cell: (column: number | undefined) => string, type: string): number {
    if (cell(processAt) !== "") return numbers.read(cell(processAt), "process");
    const kind = choose("kind", cell(kindAt), cell(kindAt) === "" ? plans.get(type)!.handlers : kinds);
    if (cell(indexAt) !== "") return simulation.id(kind, numbers.read(cell(indexAt), "index"));
    if (loners.has(kind)) return simulation.id(kind, 0);
    throw new Error(`The row does not say which ${kind} gets the event. Give its index in a column named index`);
  }

  function field(name: string, spec: unknown, text: string): unknown {
    if (!isFieldType(spec)) return parseText(text);
    if (spec !== "bool") return numbers.read(text, name);
    const truth = truths.get(text.toLowerCase());
    if (truth === undefined) throw new Error(`${name} must be true or false, not ${show(text)}`);
    return truth;
  }

  let count = 0;
  sheet.forEachRow((cells) => {
    const cell = (column: number | undefined): string => (column === undefined ? "" : (cells[column] ?? ""));
    const time = numbers.read(cell(timeAt), "time");
    const type = choose("type", cell(typeAt), types);
    const payload: Record<string, unknown> = {};
    for (const { name, spec, column } of plans.get(type)!.fields) {
      if (column === undefined) throw new Error(`${show(type)} needs a column named ${name}`);
      payload[name] = field(name, spec, cell(column));
    }
    simulation.inject(target(cell, type), time, type, payload as never);
    count++;
  });
  return count;
}

/** The name that a cell spells. An empty cell will do where there is no choice. */
function choose(what: string, cell: string, names: string[]): string {
  if (names.includes(cell)) return cell;
  const matches = cell === "" ? names : names.filter((name) => simplify(name) === simplify(cell));
  if (matches.length === 1) return matches[0];
  const found =
    cell === "" ? `The row needs a ${what}, in a column named ${what}` : `There is no ${what} ${show(cell)}`;
  throw new Error(`${found}. Choices: ${names.join(", ") || "none"}`);
}

function hasSeveral(simulation: Simulation, kind: string): boolean {
  try {
    return simulation.id(kind, 1) >= 0;
  } catch {
    return false;
  }
}

/** A cell is text, unless it is a JSON array or object. */
function parseText(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
