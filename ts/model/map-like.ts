/** The part of a `Map` that a persistent map also offers while it is open for changes. */
export interface MapLike<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
  delete(key: Key): unknown;
  values(): Iterable<Value>;
}
