let forbidden = false;
let serial = 0;

/**
 * Runs `body` as a function of the names in `scope`. Returns undefined where a content security policy forbids that,
 * so every caller has a general version too. Generated code has call sites of its own, which stay monomorphic however
 * many models a program runs.
 */
export function generate<T>(scope: Record<string, unknown>, body: string): T | undefined {
  if (forbidden) return undefined;
  try {
    // The serial number defeats the engine's cache, which would share type feedback between equal sources.
    return new Function(...Object.keys(scope), `"use strict"; /* ${serial++} */ ${body}`)(...Object.values(scope));
  } catch (thrown) {
    if (thrown instanceof SyntaxError) throw thrown;
    forbidden = true;
    return undefined;
  }
}
