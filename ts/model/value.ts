declare const carried: unique symbol;

/** Stands for plain data of type `T` in a model's definition. */
export interface Value<T> {
  readonly plainData: true;
  readonly [carried]?: T;
}

/**
 * Declares a payload field, a state or an output row as plain data of type `T`.
 *
 * @example
 * defineModel({ events: { notice: { body: value<{ text: string }>() } } });
 */
export function value<T>(): Value<T> {
  return { plainData: true };
}

export function isValue(candidate: unknown): candidate is Value<unknown> {
  return (candidate as Value<unknown> | null | undefined)?.plainData === true;
}
