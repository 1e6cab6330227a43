// The event loop of a run on one thread, which keeps no history.
import { count } from "./counters";
import { current } from "./desk";
import { isDisarmed } from "./events/annihilation";
import { drop, peek } from "./events/queue";
import { copyEvent, targetOf, timeOf } from "./events/record";
import { Counter, ProcessAt, Step } from "./layout";
import { Sending, takeSends } from "./sends";
import { processAt } from "./thread";

/** Events from this time on do not run. */
export let until: f64 = 0;

export function setUntil(time: f64): void {
  until = time;
}

/** Takes the sends of the last event and puts the next on the desk. Returns 0, or `Step.Paused`. */
export function nextAlone(sendCount: u32): i32 {
  takeSends(sendCount, Sending.Alone);
  while (true) {
    const event = peek();
    if (!event || timeOf(event) >= until) return Step.Paused;
    const live = !isDisarmed(event);
    if (live) {
      copyEvent(current, event);
      begin(processAt(targetOf(event)), timeOf(event));
    }
    drop(event);
    if (live) return 0;
  }
}

/** Moves a process's clock to the event that it is about to run. */
/* @inline */ export function begin(process: usize, time: f64): void {
  count(Counter.Processed);
  if (time == load<f64>(process, ProcessAt.Clock)) return;
  store<f64>(process, time, ProcessAt.Clock);
  store<u32>(process, 0, ProcessAt.Sequence);
}
