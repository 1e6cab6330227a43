// The classic story of Time Warp, with both endings of its anti-message. Every indented line comes from the kernel.
import { Warp, type WarpEntry } from "tidewarp/testing";
import { model } from "./model.ts";

const [counter, auditor] = [0, 1];
const verbs: Record<WarpEntry["kind"], string> = {
  injected: "is given",
  delivered: "receives",
  ran: "runs",
  sent: "sends",
  straggler: "finds in its past",
  rolledBack: "undoes",
  antiMessage: "sends",
  annihilated: "annihilates",
  withheld: "withholds the anti-message of",
  matched: "sends again",
  committed: "commits",
};

function describe({ kind, process, message }: WarpEntry): string {
  const event = `${message.type}(${Object.values(message.payload as object).join()}) at ${message.time}`;
  return `${["counter", "auditor"][process]} ${verbs[kind]} ${message.anti ? "the anti-message of " : ""}${event}`;
}

function tell(title: string, auditorIsQuick: boolean): void {
  const warp = Warp.make(model, { cancellation: "aggressive" });
  const scene = (caption: string, act: () => void): void => {
    const { length } = warp.trace;
    act();
    console.log(caption);
    for (const entry of warp.trace.slice(length)) console.log(`    ${describe(entry)}`);
    console.log(`    total ${warp.state("counter", 0).total}, reports [${warp.state("auditor", 0).reports}]`);
  };

  console.log(`== ${title} ==`);
  scene("The counter runs ahead.", () => {
    while (warp.step(counter));
    warp.deliver(warp.inFlight[0]);
    if (auditorIsQuick) warp.step(auditor);
  });
  scene("A straggler arrives at 15.", () => {
    warp.inject(counter, 15, "add", { amount: 100 });
    warp.step(counter);
  });
  scene(`The anti-message arrives ${auditorIsQuick ? "after" : "before"} its twin has run.`, () => {
    warp.deliver(warp.inFlight[0]);
  });
  scene("Both go on.", () => {
    while (warp.step(counter));
    warp.deliver(warp.inFlight[0]);
    warp.step(auditor);
  });
  scene("GVT passes every event.", () => warp.collect());
  warp.close();
}

tell("First ending: annihilation in the queue", false);
console.log();
tell("Second ending: a second rollback", true);
