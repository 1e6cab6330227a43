// What worlds use of Immutable's `Map`. Its full type takes the compiler seconds to check, in users' projects too.
import { Map as ImmutableMap } from "immutable";
import type { MapLike } from "../model/map-like.ts";

export interface PersistentMap<Key, Value> extends MapLike<Key, Value> {
  set(key: Key, value: Value): PersistentMap<Key, Value>;
  /** A map that `set` and `delete` change in place, until `asImmutable`. */
  asMutable(): PersistentMap<Key, Value>;
  asImmutable(): PersistentMap<Key, Value>;
}

export const emptyMap = ImmutableMap as unknown as <Key, Value>() => PersistentMap<Key, Value>;
