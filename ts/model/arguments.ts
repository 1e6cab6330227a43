import { show, TidewarpError } from "./errors.ts";

/** Throws `InvalidArgument`. It is a function of its own so that its callers stay small enough to inline. */
export function refuse(call: string, argument: string, expected: string, value: unknown): never {
  throw new TidewarpError("InvalidArgument", `${call}: ${argument} must be ${expected}, not ${show(value)}`, { value });
}

export function requireFinite(call: string, argument: string, value: number): void {
  if (!Number.isFinite(value)) refuse(call, argument, "a finite number", value);
}

export function requireNotNegative(call: string, argument: string, value: number): void {
  if (!(Number.isFinite(value) && value >= 0)) refuse(call, argument, "a finite number, 0 or more", value);
}

export function requirePositive(call: string, argument: string, value: number): void {
  if (!(Number.isFinite(value) && value > 0)) refuse(call, argument, "a finite number above 0", value);
}

export function requireCount(call: string, argument: string, value: number): void {
  if (!(Number.isSafeInteger(value) && value >= 0)) refuse(call, argument, "a whole number, 0 or more", value);
}

export function requireFraction(call: string, argument: string, value: number): void {
  if (!(typeof value === "number" && value >= 0 && value <= 1)) refuse(call, argument, "a number from 0 to 1", value);
}

/** A misspelt option would otherwise give a quietly different result. */
export function requireOptions(call: string, options: object, names: readonly string[]): void {
  if (typeof options !== "object" || options === null) refuse(call, "options", "an object", options);
  for (const name in options) {
    if (!names.includes(name)) refuse(call, "an option's name", `one of ${names.join(", ")}`, name);
  }
}
