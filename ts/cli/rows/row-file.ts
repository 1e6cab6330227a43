// Always: once its writes have settled, the file is its header and `rowCount` rows of `columnCount` cells. A crash may
// leave more, which `resume` cuts off. A new column adds one byte to every row, so an old mark still finds its place.
import { createReadStream } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { extname } from "node:path";
import { refuse } from "../failure.ts";
import { replaceFile } from "../files.ts";
import { CsvFormat, padLines } from "./csv.ts";
import type { Row, RowFormat } from "./format.ts";
import { NdjsonFormat } from "./ndjson.ts";

const BATCH_LENGTH = 2 ** 16;
const TAIL_LENGTH = 256;

/** How far a file of rows had got. */
export interface RowMark {
  rowCount: number;
  columnCount: number;
  /** The bytes after the header. */
  bodyBytes: number;
  /** How the last row ends, in Latin-1 and before its line break. It tells this file from another. */
  tail: string;
}

/** Writes rows in batches, one write at a time. An existing file stays as it is until the first write. */
export class RowFile {
  rowCount = 0;
  private readonly format: RowFormat;
  private file: FileHandle | undefined;
  private headerBytes = 0;
  private written: RowMark = { rowCount: 0, columnCount: 0, bodyBytes: 0, tail: "" };
  private keptLength = 0;
  private writing: Promise<void> = Promise.resolve();

  /** `firstFields` head a CSV file even if no row comes. */
  constructor(
    readonly path: string,
    firstFields: string[],
  ) {
    const extension = extname(path).toLowerCase();
    if (![".csv", ".ndjson", ".jsonl"].includes(extension)) refuse(`--out must end in .csv or .ndjson, not ${path}`);
    this.format = extension === ".csv" ? new CsvFormat(firstFields) : new NdjsonFormat();
  }

  /** Keeps a row. A caller that is ahead of the disk gets a promise to wait for. */
  add(row: Row): Promise<void> | undefined {
    this.keptLength += this.format.add(row);
    this.rowCount++;
    if (this.keptLength < BATCH_LENGTH) return undefined;
    const earlier = this.writing;
    this.flush();
    return earlier;
  }

  /** Starts to write the rows that are kept. If that fails, the next promise from this file rejects. */
  flush(): void {
    const { format, rowCount } = this;
    const [lines, header, columnCount] = [format.take(), format.header(), format.columnCount];
    this.keptLength = 0;
    this.writing = this.writing.then(() => this.write(Buffer.from(lines), header, columnCount, rowCount));
    this.writing.catch(() => {});
  }

  /** Resolves when every row so far is on the disk. */
  async mark(): Promise<RowMark> {
    this.flush();
    await this.writing;
    await this.file!.datasync();
    return this.written;
  }

  /** Cuts the file back to a mark, to go on from there. */
  async resume(mark: RowMark): Promise<void> {
    const { format } = this;
    const file = await open(this.path, "a+");
    await format.adopt(file);
    const added = format.columnCount - mark.columnCount;
    const headerBytes = Buffer.byteLength(format.header());
    const bodyBytes = mark.bodyBytes + added * mark.rowCount;
    const tail = mark.rowCount === 0 ? "" : mark.tail + ",".repeat(Math.max(added, 0));
    const ending = Buffer.from(
      mark.rowCount === 0 ? format.header() : `${tail}\n`,
      mark.rowCount === 0 ? "utf8" : "latin1",
    );
    const at = headerBytes + bodyBytes - ending.length;
    const found = Buffer.alloc(ending.length);
    await file.read(found, 0, found.length, Math.max(at, 0));
    if (added < 0 || !found.equals(ending)) {
      await file.close();
      refuse(
        `${this.path} does not hold the ${mark.rowCount} rows that the checkpoint counted. Restore it, or name a new file for the rows from here on`,
      );
    }
    await file.truncate(headerBytes + bodyBytes);
    this.file = file;
    this.headerBytes = headerBytes;
    this.rowCount = mark.rowCount;
    this.written = { rowCount: mark.rowCount, columnCount: format.columnCount, bodyBytes, tail };
  }

  async close(): Promise<void> {
    this.flush();
    await this.writing.finally(() => this.file?.close());
  }

  private async write(lines: Buffer, header: string, columnCount: number, rowCount: number): Promise<void> {
    if (this.file === undefined) {
      this.file = await open(this.path, "w");
      await this.file.appendFile(header);
    } else if (columnCount > this.written.columnCount) await this.widen(header, columnCount - this.written.columnCount);
    this.headerBytes = Buffer.byteLength(header);
    await this.file.appendFile(lines);
    const tail =
      lines.length === 0 ? this.written.tail : lines.subarray(-TAIL_LENGTH, -1).toString("latin1").split("\n").at(-1)!;
    this.written = { rowCount, columnCount, bodyBytes: this.written.bodyBytes + lines.length, tail };
  }

  private async widen(header: string, added: number): Promise<void> {
    const { path, headerBytes, written } = this;
    async function* widened(): AsyncGenerator<string | Buffer> {
      yield header;
      yield* padLines(createReadStream(path, { start: headerBytes }), added);
    }
    await this.file!.close();
    await replaceFile(path, widened());
    this.file = await open(path, "a");
    this.written = { ...written, bodyBytes: written.bodyBytes + added * written.rowCount };
  }
}

/** An output as a row: `first`, and then its own fields or, if it has none, the output as `value`. */
export function rowOf(first: Row, output: unknown): Row {
  const isRecord = typeof output === "object" && output !== null && !(Symbol.iterator in output);
  return Object.assign(first, isRecord ? output : { value: output });
}
