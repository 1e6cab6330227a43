// Planes fly from airport to airport on a timetable with a little slack. They queue for runways, and a plane that
// lands late leaves late. Time is in minutes.
import { type ContextOf, defineModel, value } from "tidewarp";
import { smallNetwork } from "./network.ts";

/** `due` is when the timetable has this plane take off, or land. */
const flight = { plane: "u32", leg: "u32", due: "f64" } as const;

/** A plane has booked the runway for `slot`, `late` minutes behind its timetable. It is at airport `to` by `landing`. */
export interface Movement {
  plane: number;
  slot: number;
  late: number;
  to: number;
  landing: number;
}

const base = defineModel({
  url: import.meta.url,
  params: {
    airports: smallNetwork(),
    turnaround: 40,
    /** What the timetable allows beyond the turnaround. */
    slack: 20,
    /** The mean of what weather adds to a flight. */
    weather: 5,
    /** A movement takes this time over the airport's routes, or over 10 if it has fewer. Hubs have more runways. */
    runway: 25,
    /** Whether to output every take-off and landing. */
    movements: false,
  },
  events: { depart: flight, arrive: flight, close: { minutes: "f64" } },
  output: value<Movement>(),
});

/** Books the next free slot, and returns its time. */
function useRunway(airport: { freeAt: number }, ctx: ContextOf<typeof base>): number {
  const slot = Math.max(ctx.now, airport.freeAt);
  airport.freeAt = slot + ctx.params.runway / Math.max(ctx.params.airports[ctx.index].routes.length, 10);
  return slot;
}

export default base.process("airport", {
  count: (params) => params.airports.length,
  fields: { freeAt: "f64", departures: "u32", arrivals: "u32", minutesLate: "f64" },
  // One plane for each route out.
  init(ctx) {
    const { airports } = ctx.params;
    for (const { to } of airports[ctx.index].routes) {
      const due = ctx.random.uniform(0, 180);
      ctx.sendAt(ctx.self, due, "depart", { plane: ctx.index * airports.length + to, leg: 0, due });
    }
  },
  on: {
    depart(airport, { plane, leg, due }, ctx) {
      // Keyed by the plane and its leg, so a closure changes neither its itinerary nor its weather.
      const random = ctx.randomFor(plane, leg);
      const { to, minutes } = random.pick(ctx.params.airports[ctx.index].routes);
      const slot = useRunway(airport, ctx);
      const landing = slot + minutes + random.exponential(1) * ctx.params.weather;
      if (ctx.params.movements) ctx.output({ plane, slot, late: slot - due, to, landing });
      airport.departures++;
      ctx.sendAt(ctx.id("airport", to), landing, "arrive", { plane, leg, due: due + minutes });
    },
    arrive(airport, { plane, leg, due }, ctx) {
      const { turnaround, slack } = ctx.params;
      const landed = useRunway(airport, ctx);
      if (ctx.params.movements) ctx.output({ plane, slot: landed, late: landed - due, to: ctx.index, landing: landed });
      airport.arrivals++;
      airport.minutesLate += landed - due;
      const next = due + turnaround + slack;
      ctx.sendAt(ctx.self, Math.max(landed + turnaround, next), "depart", { plane, leg: leg + 1, due: next });
    },
    // Planes that already have a slot keep it.
    close(airport, { minutes }, ctx) {
      airport.freeAt = Math.max(airport.freeAt, ctx.now + minutes);
    },
  },
});
