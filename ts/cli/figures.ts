import bytes from "bytes";
import type { Stats } from "../engine/result.ts";

// No `Intl.NumberFormat` is made here, since that would load the locale's data at every start.
const styled = (options: Intl.NumberFormatOptions) => (value: number) => value.toLocaleString("en-US", options);

/** How figures are written for people. */
export const figures = {
  count: styled({ maximumFractionDigits: 0 }),
  rounded: styled({ maximumSignificantDigits: 6 }),
  compact: styled({ notation: "compact", maximumSignificantDigits: 3 }),
  percent: styled({ style: "percent", maximumFractionDigits: 1 }),
  bytes: (count: number): string => bytes.format(count, { decimalPlaces: 1, unitSeparator: " " })!,
};

export function eventsPerSecond({ committed, seconds }: Stats): number {
  return seconds > 0 ? committed / seconds : 0;
}

/** The share of the events run that were not rolled back. */
export function efficiency({ processed, rolledBack }: Pick<Stats, "processed" | "rolledBack">): number {
  return processed > 0 ? Math.max(1 - rolledBack / processed, 0) : 1;
}

/** Rows of text in aligned columns. */
export function formatTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] + 2))
        .join("")
        .trimEnd(),
    )
    .join("\n");
}
