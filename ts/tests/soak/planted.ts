// Faults to plant in the kernel, one at a time, to show that the simulation can fail. They exist only as these edits.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** By name: a file of the kernel, a text that occurs there once, and what replaces it. */
export const plantedFaults: Record<string, [file: string, right: string, wrong: string]> = {
  "one anti-message in 32 is skipped": [
    "history/cancellation.ts",
    "  deliver(send);",
    "  if (uidOf(send) & 62) deliver(send);",
  ],
  "GVT ignores what is in flight": ["sync/delivery.ts", "  noteSent(event);", ""],
  "GVT ignores anti-messages in flight": [
    "sync/delivery.ts",
    "  noteSent(event);",
    "  if (!isAnti(event)) noteSent(event);",
  ],
  "GVT compares what is in flight by time alone": [
    "sync/gvt.ts",
    "timeBitsOf(event) <= timeBitsOf(leastSent)",
    "timeBitsOf(event) < timeBitsOf(leastSent)",
  ],
  "GVT ignores held sends": ["sync/rounds.ts", "  while (cancelHeldBefore(peek()));", ""],
  "GVT passes a stop": ["sync/gvt.ts", "halted && before(haltKey, key)", "false"],
  "a stop that two threads report is missed": [
    "sync/gvt.ts",
    "if (before(this.least, key)) return;",
    "if (!before(key, this.least)) return;",
  ],
  "ties go to the higher sender": ["events/record.ts", "originA < originB", "originA > originB"],
  "a straggler at its process's own time is missed": [
    "optimistic.ts",
    "time <= load<f64>(process, ProcessAt.Clock)",
    "time < load<f64>(process, ProcessAt.Clock)",
  ],
  "every send has the same uid": ["sends.ts", "? 1 : (lastUid += 2)", "? 1 : lastUid"],
  "a process is in a batch twice": ["batch.ts", "ProcessAt.LastSlot) - firstSlot < size", "ProcessAt.LastSlot) < 0"],
  "a batch runs past the heap's first event": ["batch.ts", "timeBitsOf(event) >= clear", "timeBitsOf(event) > clear"],
  "a disarmed timer runs with its batch": ["batch.ts", "size > 0 && isDisarmed(event)", "false"],
  "a sweep of timers loses those that are armed": ["events/annihilation.ts", " || !askIfDisarmed(event, false)", ""],
  "a late event joins a run that has no place free": ["events/queue.ts", "runAt == sorted || ", ""],
  "a batch's lazy sends do not keep their payloads": ["batch.ts", "if (lazy) for", "if (false) for"],
  "a lazy match ignores the numeric fields": [
    "history/cancellation.ts",
    "load<u64>(a + at) != load<u64>(b + at)",
    "false",
  ],
  "a lazy match takes the new uid": ["history/cancellation.ts", "      copyEvent(send, earlier);", ""],
  "a pause leaves sends held": ["sync/rounds.ts", "  while (cancelHeldBefore(0));", ""],
  "a rollback leaves array fields as they are": [
    "history/trail.ts",
    "  store<u64>(load<usize>(item, EventAt.Target), load<u64>(item, EventAt.Time));",
    "",
  ],
  "an undone stop still stops": ["history/rollback.ts", "  if (entry.flags & Flag.Halts) clearHalt();", ""],
  "history positions do not survive their wrap": ["history/rollback.ts", "position != head", "position < head"],
  "fossils are collected by time alone": [
    "history/fossils.ts",
    "before(gvt, event)",
    "load<f64>(gvt) < load<f64>(event)",
  ],
  "a full history waits for its oldest event": ["optimistic.ts", "    rollBackFrom(oldest, -1);", "    return 0;"],
  "an annihilated event's payload leaks": [
    "events/annihilation.ts",
    "  if (attachmentOf(twin)) release(attachmentOf(twin));",
    "",
  ],
  "a link reuses a segment that is being read": [
    "sync/link.ts",
    "writer.oldest != reading",
    "writer.oldest != writer.segment",
  ],
};

/** The path of the file that a fault is planted in, and its text with the fault. */
export function plant(name: string): { path: string; source: string } {
  const [file, right, wrong] = plantedFaults[name];
  const path = fileURLToPath(new URL(`../../../assembly/${file}`, import.meta.url));
  const parts = readFileSync(path, "utf8").split(right);
  if (parts.length !== 2) throw new Error(`To plant "${name}", assembly/${file} must have this once: ${right}`);
  return { path, source: parts.join(wrong) };
}

export async function compileWithFault(name: string): Promise<WebAssembly.Module> {
  const { compileKernel } = await import("../../../assembly/compile.js");
  const faulty = plant(name);
  const binary = await compileKernel(
    (source, path) => (path === faulty.path ? faulty.source : source),
    ["--optimizeLevel", "0"],
  );
  return WebAssembly.compile(binary);
}
