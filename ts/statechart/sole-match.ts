import { TidewarpError } from "../model/errors.ts";

/** The one match, if there is any. Several are an `AmbiguousInjection`. */
export function soleMatch<T>(matches: T[], pathOf: (match: T) => string, what: string, cure: string): T | undefined {
  if (matches.length <= 1) return matches[0];
  const slots = matches.map(pathOf);
  const listed = slots.slice(0, 10).join(", ") + (slots.length > 10 ? ", …" : "");
  throw new TidewarpError("AmbiguousInjection", `${what} has ${slots.length} matches: ${listed}. ${cure}`, { slots });
}
