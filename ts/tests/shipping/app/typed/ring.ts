export function neighbour(index: number, count: number): number {
  return (index + 1) % count;
}
