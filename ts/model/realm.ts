interface Realm {
  readonly modelCounts: Map<string | undefined, number>;
  /** The module that this thread is importing to find a model, while it does. */
  importing?: string;
}

/** What all copies of the library on one thread share: a loader may give a model's module a copy of its own. */
export function realm(): Realm {
  return ((globalThis as Record<symbol, Realm | undefined>)[Symbol.for("tidewarp.realm")] ??= {
    modelCounts: new Map(),
  });
}
