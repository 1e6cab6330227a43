import { toJson } from "../json.ts";
import type { Row, RowFormat } from "./format.ts";

/** One JSON object a line. */
export class NdjsonFormat implements RowFormat {
  readonly columnCount = 0;
  private lines = "";

  header(): string {
    return "";
  }

  async adopt(): Promise<void> {}

  add(row: Row): number {
    const line = isSimple(row) ? JSON.stringify(row) : toJson(row);
    this.lines += `${line}\n`;
    return line.length;
  }

  take(): string {
    const { lines } = this;
    this.lines = "";
    return lines;
  }
}

/** Whether JSON can spell a row unaided, which is several times as fast. */
function isSimple(row: Row): boolean {
  for (const name in row) {
    const value = row[name];
    if (!(typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))) return false;
  }
  return true;
}
