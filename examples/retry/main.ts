// Does jitter matter? First one client alone, in virtual time; then 2,000 of the same chart against one server.
import { simulate } from "tidewarp";
import { Simulator } from "tidewarp/testing";
import { retry } from "./machine.ts";
import model, { measure } from "./model.ts";

const alone = Simulator.make(retry, { input: { attempts: 3, firstWait: 500 } })
  .send({ type: "start" })
  .advance("1 minute");
console.log(`With no answer, one client ends in ${alone.snapshot.value}:`);
console.table(alone.trace, ["at", "event", "timer"]);

console.table({
  "in step": measure(await simulate(model)),
  "with jitter": measure(await simulate(model, { params: { jitter: true } })),
});
