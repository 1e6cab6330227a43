import { show } from "../../model/errors.ts";
import type { Sheet } from "./sheet.ts";

export type DecimalMark = "point" | "comma";

const shapes: Record<DecimalMark, RegExp> = {
  point: /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,'’\s]\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  comma: /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?$/i,
};

function readWith(mark: DecimalMark, cell: string): number | undefined {
  const text = cell.replace("−", "-");
  if (!shapes[mark].test(text)) return undefined;
  return Number(mark === "point" ? text.replace(/[,'’\s]/g, "") : text.replace(/[.'’\s]/g, "").replace(",", "."));
}

/** Reads the numbers of a sheet. `1.234` means what the sheet's other numbers show, and is refused if they do not. */
export class NumberReader {
  private marksShown: Set<DecimalMark> | undefined;

  constructor(
    private readonly sheet: Sheet,
    private readonly columns: number[],
    private readonly given: DecimalMark | undefined,
  ) {}

  read(cell: string, name: string): number {
    if (/^\d+$/.test(cell)) return Number(cell);
    const [point, comma] = (["point", "comma"] as const).map((mark) =>
      (this.given ?? mark) === mark ? readWith(mark, cell) : undefined,
    );
    if (point === undefined || comma === undefined || point === comma) {
      const value = point ?? comma;
      if (value === undefined) throw new Error(`${name} must be a number, not ${show(cell)}`);
      return value;
    }
    const marks = (this.marksShown ??= this.findMarks());
    if (marks.size === 1) return marks.has("point") ? point : comma;
    if (this.sheet.delimiter === "," && marks.size === 0 && cell.includes(".")) return point;
    throw new Error(`${name} is ${cell}, which may be ${point} or ${comma}. Give --decimal point or --decimal comma`);
  }

  private findMarks(): Set<DecimalMark> {
    const marks = new Set<DecimalMark>();
    this.sheet.forEachRow((cells) => {
      for (const column of this.columns) {
        const point = readWith("point", cells[column] ?? "") !== undefined;
        if (point !== (readWith("comma", cells[column] ?? "") !== undefined)) marks.add(point ? "point" : "comma");
      }
    });
    return marks;
  }
}
