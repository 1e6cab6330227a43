import type { FileHandle } from "node:fs/promises";
import Papa from "papaparse";
import { refuse } from "../failure.ts";
import { toJson } from "../json.ts";
import type { Row, RowFormat } from "./format.ts";

const MOST_COLUMNS = 1000;
const LARGEST_HEADER_BYTES = 2 ** 20;
const NUMBER_LENGTH = 12;
/** What a spreadsheet would take for a formula. The library's own pattern misses text of several lines. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** A column for each field, in the order in which they first appear. */
export class CsvFormat implements RowFormat {
  private readonly columnOf = new Map<string, number>();
  private rows: unknown[][] = [];

  constructor(firstFields: string[]) {
    firstFields.forEach((name) => this.findColumn(name));
  }

  get columnCount(): number {
    return this.columnOf.size;
  }

  header(): string {
    return `${spell([[...this.columnOf.keys()]])}\n`;
  }

  async adopt(file: FileHandle): Promise<void> {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(LARGEST_HEADER_BYTES), 0, LARGEST_HEADER_BYTES, 0);
    const text = buffer.toString("utf8", 0, bytesRead);
    const [titles = []] = Papa.parse<string[]>(text, { delimiter: ",", newline: "\n", preview: 1 }).data;
    for (const title of titles)
      this.findColumn(title.startsWith("'") && FORMULA.test(title.slice(1)) ? title.slice(1) : title);
  }

  add(row: Row): number {
    const cells = new Array<unknown>(this.columnCount);
    let length = cells.length;
    for (const name in row) {
      const value = row[name];
      const cell = typeof value === "object" && value !== null ? toJson(value) : value;
      cells[this.columnOf.get(name) ?? this.findColumn(name)] = cell;
      length += typeof cell === "string" ? cell.length : NUMBER_LENGTH;
    }
    this.rows.push(cells);
    return length;
  }

  take(): string {
    const { rows, columnCount } = this;
    this.rows = [];
    for (const cells of rows) if (cells.length < columnCount) cells.length = columnCount;
    return rows.length === 0 ? "" : `${spell(rows)}\n`;
  }

  private findColumn(name: string): number {
    if (!this.columnOf.has(name)) {
      if (this.columnCount === MOST_COLUMNS)
        refuse(`The rows have more than ${MOST_COLUMNS} fields. Write them to an .ndjson file`);
      this.columnOf.set(name, this.columnCount);
    }
    return this.columnOf.get(name)!;
  }
}

function spell(rows: unknown[][]): string {
  return Papa.unparse(rows, { newline: "\n", escapeFormulae: FORMULA });
}

/** Adds empty cells to the end of every line of this format's own text. */
export async function* padLines(chunks: AsyncIterable<Buffer>, cellCount: number): AsyncGenerator<Buffer> {
  const ending = `${",".repeat(cellCount)}\n`;
  let quoted = false;
  for await (const chunk of chunks) {
    // Latin-1 keeps every byte, also where a chunk ends inside a character.
    const padded = chunk.toString("latin1").replace(/["\n]/g, (mark) => {
      if (mark === '"') quoted = !quoted;
      return mark === "\n" && !quoted ? ending : mark;
    });
    yield Buffer.from(padded, "latin1");
  }
}
