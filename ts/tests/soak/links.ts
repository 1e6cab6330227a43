// The ways in which a batch of records can get from one host to another. Time is counted in steps of the machine.
import { Channel } from "./built.ts";
import type { Calendar } from "./calendar.ts";
import type { Dice } from "./dice.ts";
import { mark, type Marks } from "./referee.ts";
import type { Leg } from "./scenario.ts";

interface Surroundings {
  link: Leg["link"];
  calendar: Calendar;
  dice: Dice;
  marks: Marks;
}

type Carry = (batch: Uint8Array) => void;

/** Each joins two ends. It takes what each end does with a batch, and returns how each end sends one. */
export const linkKinds: Record<string, (surroundings: Surroundings, receivers: Carry[]) => Carry[]> = {
  /** In order and without loss, but late. */
  delayed: ({ link, calendar, dice }, receivers) =>
    [0, 1].map((end) => {
      let lastArrival = 0;
      return (batch) => {
        lastArrival = Math.max(lastArrival, calendar.now + 1 + dice.below(link.delaySteps));
        calendar.at(lastArrival, () => receivers[1 - end](batch));
      };
    }),

  /** The cluster's channel, over a carrier that loses, repeats and reorders its frames. */
  network({ link, calendar, dice, marks }, receivers) {
    const limits = { frameBytes: link.frameBytes, creditBytes: dice.pick(2, 16, 16) * link.frameBytes };
    const channels = [0, 1].map((end) => {
      const transmit = (frame: Uint8Array): void => {
        if (dice.chance(link.loss)) return mark(marks, "lost frame");
        calendar.at(calendar.now + 1 + dice.below(link.delaySteps), () => channels[1 - end].receive(frame));
        if (dice.chance(link.loss / 4)) transmit(frame);
      };
      return new Channel(limits, transmit, receivers[end]);
    });
    const tick = (): void => {
      for (const channel of channels) channel.tick();
      calendar.at(calendar.now + 8 + 2 * link.delaySteps, tick);
    };
    tick();
    return channels.map((channel) => (batch) => channel.send(batch));
  },
};
