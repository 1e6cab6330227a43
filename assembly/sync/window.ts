// The optimism window: how many uncommitted events a thread may have. Counting events and not time makes it
// independent of the model's scale, and it works among ties and across gaps. It is steered by the share undone.
import { counted } from "../counters";
import { Counter } from "../layout";

const SMALLEST: u32 = 8;
/**
 * From this size on, the window grows only to cover slow rounds. A longer lead gains nothing, and is paid for late:
 * its events fill the history, and once the others catch up, each round commits only a few.
 */
const AMPLE: u32 = 4096;
const ROUNDS_TO_COVER: u64 = 6;

export let windowEvents: u32 = 0;
let largest: u32 = 0;
let adaptive: bool = false;
let processedBefore: u64 = 0;
let undoneBefore: u64 = 0;
let roundsBefore: u64 = 0;

export function setUpWindow(historySlots: u32, isAdaptive: bool): void {
  largest = historySlots;
  adaptive = isAdaptive;
  windowEvents = adaptive ? min(4 * SMALLEST, largest) : largest;
}

/** Events between two looks at the links. A round takes about two, and several rounds must fit in the window. */
export function pollInterval(): i32 {
  return min(max(windowEvents >> 3, 4), 256);
}

export function steerWindow(): void {
  const processed = counted(Counter.Processed) - processedBefore;
  if (!adaptive || processed < 2 * windowEvents + 64) return;
  const undonePercent = (100 * (counted(Counter.RolledBack) - undoneBefore)) / processed;
  processedBefore += processed;
  undoneBefore = counted(Counter.RolledBack);
  const rounds = counted(Counter.GvtRounds) - roundsBefore;
  roundsBefore += rounds;
  if (undonePercent >= 30) windowEvents >>= 1;
  else if (undonePercent >= 10) windowEvents -= windowEvents >> 2;
  else if (windowEvents >= AMPLE && windowEvents * rounds > ROUNDS_TO_COVER * processed) return;
  else if (undonePercent < 2) windowEvents <<= 1;
  else if (undonePercent < 5) windowEvents += windowEvents >> 2;
  windowEvents = min(max(windowEvents, SMALLEST), largest);
}
