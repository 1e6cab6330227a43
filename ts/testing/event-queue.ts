/** A persistent leftist heap: every operation returns a new queue in logarithmic time and leaves the old one valid. */
export type EventQueue<T> = Node<T> | undefined;

interface Node<T> {
  readonly first: T;
  /** The length of the rightmost path, which is the shortest. */
  readonly rank: number;
  readonly left: EventQueue<T>;
  readonly right: EventQueue<T>;
}

type Compare<T> = (a: T, b: T) => number;

export function enqueue<T>(queue: EventQueue<T>, item: T, compare: Compare<T>): EventQueue<T> {
  return merge(queue, { first: item, rank: 1, left: undefined, right: undefined }, compare);
}

/** The queue without its `first`. */
export function dequeue<T>(queue: Node<T>, compare: Compare<T>): EventQueue<T> {
  return merge(queue.left, queue.right, compare);
}

function merge<T>(a: EventQueue<T>, b: EventQueue<T>, compare: Compare<T>): EventQueue<T> {
  if (a === undefined || b === undefined) return a ?? b;
  if (compare(b.first, a.first) < 0) return merge(b, a, compare);
  const merged = merge(a.right, b, compare)!;
  const leftRank = a.left?.rank ?? 0;
  return leftRank >= merged.rank
    ? { first: a.first, rank: merged.rank + 1, left: a.left, right: merged }
    : { first: a.first, rank: leftRank + 1, left: merged, right: a.left };
}
