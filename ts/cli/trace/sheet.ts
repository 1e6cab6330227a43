import Papa from "papaparse";
import { messageOf, TidewarpError } from "../../model/errors.ts";
import { refuse } from "../failure.ts";

const TIME_TITLE = /(?:^|[,;\t|])[ "\u00a0]*time[ "\u00a0]*(?:[,;\t|]|$)/im;

/** Names match whatever their case, and with or without spaces, hyphens and underscores. */
export function simplify(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** The table in a trace. It starts at the first line with a column `time`: what stands above is a title. */
export class Sheet {
  readonly titles: string[];
  readonly delimiter: string;
  private readonly text: string;
  private readonly bodyStart: number;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = `${text.replace(/\r+\n?/g, "\n")}\n`;
    const { index } = TIME_TITLE.exec(this.text) ?? refuse(`${path} has no header row with a column named time`);
    this.bodyStart = this.text.indexOf("\n", index);
    const header = this.text.slice(this.text.lastIndexOf("\n", index) + 1, this.bodyStart);
    const { data, meta } = Papa.parse<string[]>(header, { delimitersToGuess: [",", ";", "\t", "|"] });
    this.titles = data[0].map((title) => title.trim());
    this.delimiter = meta.delimiter;
  }

  column(name: string): number | undefined {
    const found = this.titles.flatMap((title, column) => (simplify(title) === simplify(name) ? [column] : []));
    const exact = found.filter((column) => this.titles[column] === name);
    if (found.length > 1 && exact.length !== 1) refuse(`${this.path} has ${found.length} columns named ${name}`);
    return exact.at(0) ?? found.at(0);
  }

  /** Visits the trimmed cells of every row that is not empty. What `visit` throws is refused with its line. */
  forEachRow(visit: (cells: string[]) => void): void {
    const { titles, delimiter } = this;
    let start = this.bodyStart;
    Papa.parse<string[]>(this.text.slice(start), {
      delimiter,
      newline: "\n",
      step: ({ data, errors, meta }) => {
        const cells = data.map((cell) => cell.trim());
        try {
          if (errors.length > 0) throw new Error(errors[0].message);
          if (cells.length > titles.length && cells.slice(titles.length).some(Boolean))
            throw new Error(`The row has ${cells.length} cells, and the header has ${titles.length}`);
          if (cells.some(Boolean) && cells.some((cell, column) => cell !== titles[column])) visit(cells);
        } catch (error) {
          // A visit may look through the other rows, and a refusal from there has its line already.
          if (error instanceof TidewarpError && error.code === "InvalidOption") throw error;
          refuse(`${this.path}, line ${this.text.slice(0, start).split("\n").length}: ${messageOf(error)}`);
        }
        start = this.bodyStart + meta.cursor;
      },
    });
  }
}
