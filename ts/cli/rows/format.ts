import type { FileHandle } from "node:fs/promises";

export type Row = Record<string, unknown>;

/** How rows become lines. Every row of a file with columns has a cell for each. */
export interface RowFormat {
  /** How many columns the rows so far have. 0 for a format without a header. */
  readonly columnCount: number;
  /** The first line, with its line break. */
  header(): string;
  /** Takes over the columns of a file that is being continued. */
  adopt(file: FileHandle): Promise<void>;
  /** Keeps a row for the next `take`, and returns about how long its line is. */
  add(row: Row): number;
  /** The lines of the rows kept, each with its line break. */
  take(): string;
}
