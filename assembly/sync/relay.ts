// For a thread that lives in another memory, the host stands at that thread's end of each link and carries the records.
import { seeGrowth } from "../memory";
import { ring } from "./doorbell";
import { linkBetween } from "./link";

/** The address of the next record that `from` has published for `to`, or 0. It holds until the next call. */
export function relayTake(from: u32, to: u32): usize {
  const link = linkBetween(from, to);
  if (!link.refresh()) return 0;
  seeGrowth();
  return link.take();
}

/** The address at which to write the next record from `from` to `to`. */
export function relayPlace(from: u32, to: u32): usize {
  return linkBetween(from, to).place();
}

/** Shows `to` what was placed, which must not end between a record and its data. */
export function relayPublish(from: u32, to: u32): void {
  linkBetween(from, to).publish();
  ring(to, 1 << 16);
}
