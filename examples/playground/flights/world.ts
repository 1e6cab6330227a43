import { type Simulation, start } from "tidewarp";
import model, { type Movement } from "../../air-traffic/model.ts";
import type { Points } from "../plot.ts";

export const HOUR = 60;
const SAMPLE_MINUTES = 10;
const KEPT_SAMPLES = (36 * HOUR) / SAMPLE_MINUTES;

/** All that is drawn of one future. It is plain data, so a fork can copy it. */
export interface Picture {
  /** By plane: its last movement, and the airport of that. */
  planes: Map<number, Movement & { from: number }>;
  /** By airport: when it opens again. */
  closedUntil: Map<number, number>;
  arrivals: number;
  minutesLate: number;
  /** The mean delay of the planes, by the hour. */
  delays: Points;
}

/** A live simulation, with the picture that its committed output has built. */
export class World {
  private constructor(
    private readonly simulation: Simulation<typeof model>,
    readonly picture: Picture,
  ) {}

  static async open(from?: Uint8Array, picture: Picture = emptyPicture()): Promise<World> {
    function onOutput(movement: Movement, _time: number, airport: number): void {
      picture.planes.set(movement.plane, { ...movement, from: airport });
      if (movement.to !== airport) return;
      picture.arrivals++;
      picture.minutesLate += movement.late;
    }
    return new World(await start(model, { from, seed: 1, params: { movements: true }, workers: 1, onOutput }), picture);
  }

  get now(): number {
    return this.simulation.now;
  }

  async fork(): Promise<World> {
    return World.open(await this.simulation.checkpoint(), structuredClone(this.picture));
  }

  closeAirport(index: number, minutes: number): void {
    this.simulation.inject(this.simulation.id("airport", index), this.now, "close", { minutes });
    this.picture.closedUntil.set(index, this.now + minutes);
  }

  async advanceTo(time: number): Promise<void> {
    const { planes, delays } = this.picture;
    const firstSample = (Math.floor(this.now / SAMPLE_MINUTES) + 1) * SAMPLE_MINUTES;
    for (let sample = firstSample; sample <= time; sample += SAMPLE_MINUTES) {
      await this.simulation.advanceTo(sample);
      delays[0].push(sample / HOUR);
      delays[1].push(
        [...planes.values()].reduce((sum, plane) => sum + lateness(plane, sample), 0) / (planes.size || 1),
      );
      if (delays[0].length > KEPT_SAMPLES) delays.forEach((values) => values.shift());
    }
    await this.simulation.advanceTo(time);
  }

  close(): Promise<void> {
    return this.simulation.close();
  }
}

/** How late a plane is so far: one that waits for its slot gets later by the minute. */
export function lateness({ late, slot }: Movement, now: number): number {
  return late - Math.max(slot - now, 0);
}

function emptyPicture(): Picture {
  return { planes: new Map(), closedUntil: new Map(), arrivals: 0, minutesLate: 0, delays: [[], []] };
}
