import { simulate } from "tidewarp";
import { expect, test } from "vitest";
import { closureDelays } from "./closure.ts";
import model from "./model.ts";
import { connect, flightMinutes } from "./network.ts";

const onEquator = (longitude) => ({ code: `E${longitude}`, name: "", latitude: 0, longitude });
const clockwork = { weather: 0, runway: 0 };

test("a flight follows the great circle", () => {
  // A quarter of the way round the Earth is 10,007.5 km, whichever way.
  expect(flightMinutes(onEquator(-170), onEquator(100))).toBe(781);
  expect(flightMinutes({ latitude: 45, longitude: 0 }, { latitude: 45, longitude: 180 })).toBe(781);
});

test("with clear skies and free runways nobody is late, and no plane is lost", async () => {
  const result = await simulate(model, { params: clockwork, until: 3000 });
  const total = (field) => result.column("airport", field).reduce((sum, value) => sum + value);
  const planes = model.params.airports.flatMap(({ routes }) => routes).length;
  expect(total("minutesLate")).toBe(0);
  expect(total("arrivals")).toBeGreaterThan(10 * planes);
  expect(total("departures") - total("arrivals")).toSatisfy((aloft) => aloft > 0 && aloft <= planes);
});

test("on a shuttle, a plane sheds its delay by the slack at each stop, and other islands feel nothing", async () => {
  const airports = connect([0, 90].map((longitude) => [onEquator(longitude), onEquator(longitude + 3.6)]));
  expect(airports[0].routes).toEqual([{ to: 1, minutes: 60 }]);
  // With no slack, each of the two planes adds its delay once a leg, for ever: a leg takes 100 minutes.
  const sum = (delays) => delays[0] + delays[1];
  const rigid = (until) => closureDelays({ ...clockwork, airports, slack: 0 }, 0, until);
  const [early, middle, late] = await Promise.all([2000, 3000, 4000].map(rigid));
  expect(sum(late) - sum(middle)).toBeCloseTo(sum(middle) - sum(early), 6);
  // Each plane wants the closed runway at least once in 160 minutes, so it is 80 to 240 minutes late.
  expect((sum(late) - sum(middle)) / 10).toSatisfy((both) => both > 160 && both <= 480);
  // 20 minutes of slack absorb 240 within 12 legs of 120 minutes.
  const supple = (until) => closureDelays({ ...clockwork, airports }, 0, until);
  const [absorbed, muchLater] = await Promise.all([960 + 13 * 120, 9000].map(supple));
  expect(muchLater).toEqual(absorbed);
  expect(absorbed.map(Math.sign)).toEqual([1, 1, 0, 0]);
});

test("delay reaches no airport sooner than a plane can fly there", async () => {
  const { airports } = model.params;
  const delays = await closureDelays({}, 0, 720 + 480);
  const reach = new Map([[0, 0]]);
  for (let round = 0; round < 3; round++)
    for (const [from, time] of [...reach])
      for (const { to, minutes } of airports[from].routes)
        reach.set(to, Math.min(time + minutes, reach.get(to) ?? Infinity));
  for (const minutes of [60, 90, 120]) {
    const early = await closureDelays({}, 0, 720 + minutes);
    const beyond = early.filter((_, airport) => reach.get(airport) > minutes);
    expect(beyond.length).toBeGreaterThan(0);
    expect(beyond.filter((delay) => delay !== 0)).toEqual([]);
  }
  expect(delays.filter((delay) => delay > 60).length).toBeGreaterThan(1);
});

test("the movements add up to each airport's delay", async () => {
  const late = model.params.airports.map(() => 0);
  const onOutput = (movement, _time, id) => void (late[id] += movement.to === id ? movement.late : 0);
  const result = await simulate(model, { params: { movements: true }, until: 1000, onOutput });
  expect(late).toEqual([...result.column("airport", "minutesLate")]);
  expect(Math.min(...late)).toBeGreaterThan(0);
});
