import { Rand } from "tidewarp";

/** The contacts of person `i` are `contacts[offsets[i]]` up to `contacts[offsets[i + 1]]`. */
export interface Graph {
  offsets: Uint32Array;
  contacts: Uint32Array;
}

/** Joins random pairs, until people have `meanContacts` each on average. */
export function randomGraph(people: number, meanContacts: number): Graph {
  const random = Rand.of(Rand.seed("contacts"));
  // Entries 2k and 2k + 1 are the two ends of one contact.
  const ends = new Uint32Array(2 * Math.round((people * meanContacts) / 2)).map(() => random.integer(0, people - 1));
  const offsets = new Uint32Array(people + 1);
  for (const person of ends) offsets[person]++;
  for (let person = 1; person <= people; person++) offsets[person] += offsets[person - 1];
  const contacts = new Uint32Array(ends.length);
  ends.forEach((person, end) => (contacts[--offsets[person]] = ends[end ^ 1]));
  return { offsets, contacts };
}
