// Errors lose their class and their properties between threads, so they travel as plain data.
import { type ErrorCode, show, TidewarpError } from "../model/errors.ts";
import { copyData } from "../model/plain-data.ts";

export type PackedError =
  { thrown: unknown } | { name: string; message: string; stack?: string; details: object; cause?: PackedError };

export function packError(error: unknown, depth = 0): PackedError {
  if (!(error instanceof Error)) return { thrown: portable(error) };
  const { name, message, stack } = error;
  const details = Object.fromEntries(
    Object.entries(error).flatMap(([key, value]) => (key === "cause" ? [] : [[key, portable(value)]])),
  );
  return {
    name,
    message,
    stack,
    details,
    cause: "cause" in error && depth < 8 ? packError(error.cause, depth + 1) : undefined,
  };
}

function portable(value: unknown): unknown {
  try {
    return copyData(value, "");
  } catch {
    return show(value);
  }
}

export function unpackError(packed: PackedError): unknown {
  if ("thrown" in packed) return packed.thrown;
  const { name, message, stack, details, cause } = packed;
  const Builtin =
    [TypeError, RangeError, SyntaxError, ReferenceError].find((builtin) => builtin.name === name) ?? Error;
  const error =
    name === "TidewarpError" ? new TidewarpError((details as { code: ErrorCode }).code, message) : new Builtin(message);
  return Object.assign(
    error,
    details,
    error.name === name ? {} : { name },
    { stack },
    cause && { cause: unpackError(cause) },
  );
}
