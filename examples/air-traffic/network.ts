import { Rand } from "tidewarp";

export interface Place {
  code: string;
  name: string;
  latitude: number;
  longitude: number;
}

export interface Airport extends Place {
  /** `to` is an index among the airports. */
  routes: { to: number; minutes: number }[];
}

/** Joins pairs of places in both directions, each pair once. Places with no route are left out. */
export function connect(pairs: Iterable<[Place, Place]>): Airport[] {
  const neighbours = new Map<Place, Set<Place>>();
  for (const [a, b] of pairs) {
    if (a === b) continue;
    neighbours.set(a, (neighbours.get(a) ?? new Set<Place>()).add(b));
    neighbours.set(b, (neighbours.get(b) ?? new Set<Place>()).add(a));
  }
  const indexes = new Map([...neighbours.keys()].map((place, index) => [place, index]));
  return [...neighbours].map(([from, others]) => ({
    ...from,
    routes: [...others].map((to) => ({ to: indexes.get(to)!, minutes: flightMinutes(from, to) })),
  }));
}

/** Half an hour, and the great circle at 800 km/h. */
export function flightMinutes(a: Place, b: Place): number {
  const radians = Math.PI / 180;
  const haversine = (degrees: number) => Math.sin((degrees * radians) / 2) ** 2;
  const shrink = Math.cos(a.latitude * radians) * Math.cos(b.latitude * radians);
  const chord = haversine(a.latitude - b.latitude) + shrink * haversine(a.longitude - b.longitude);
  const kilometres = 2 * 6371 * Math.asin(Math.sqrt(Math.min(chord, 1)));
  return Math.round(30 + (60 * kilometres) / 800);
}

/** A made-up continent: 4 hubs that all connect, and 36 towns that each serve their two nearest hubs. */
export function smallNetwork(): Airport[] {
  const random = Rand.of(Rand.seed("continent"));
  const place = (code: string, name: string, latitude: number, longitude: number) => ({
    code,
    name,
    latitude,
    longitude,
  });
  const hubs = [1, 2, 3, 4].map((n) => place(`H${n}`, `Hub ${n}`, n < 3 ? 52 : 42, n % 2 ? 0 : 18));
  const pairs = hubs.flatMap((a) => hubs.map((b): [Place, Place] => [a, b]));
  for (let n = 1; n <= 36; n++) {
    const town = place(`T${n}`, `Town ${n}`, random.uniform(37, 57), random.uniform(-8, 26));
    const nearest = hubs.toSorted((a, b) => flightMinutes(town, a) - flightMinutes(town, b));
    pairs.push([town, nearest[0]], [town, nearest[1]]);
  }
  return connect(pairs);
}
