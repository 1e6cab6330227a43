type Factory = (...scope: unknown[]) => unknown;

const factories = new WeakMap<object, Map<string, Factory>>();
let forbidden = false;
let serial = 0;

/**
 * Runs `body` as a function of the names in `scope`. Returns undefined where a content security policy forbids that,
 * so every caller has a general version too.
 *
 * Each `owner` has code of its own, whose call sites stay monomorphic however many models a program runs, and which
 * stays compiled from run to run. V8 folds `scope` into that code as constants, until a second run shares it.
 */
export function generate<T>(owner: object, scope: Record<string, unknown>, body: string): T | undefined {
  if (forbidden) return undefined;
  const own = factories.get(owner) ?? new Map<string, Factory>();
  factories.set(owner, own);
  try {
    // The serial number defeats the engine's cache, which would share type feedback between equal sources.
    if (!own.has(body))
      own.set(body, new Function(...Object.keys(scope), `"use strict"; /* ${serial++} */ ${body}`) as Factory);
  } catch (thrown) {
    if (thrown instanceof SyntaxError) throw thrown;
    forbidden = true;
    return undefined;
  }
  return own.get(body)!(...Object.values(scope)) as T;
}
