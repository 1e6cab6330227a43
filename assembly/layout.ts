// The memory layout that AssemblyScript and TypeScript share. Both compilers inline these constants.

/**
 * Byte offsets in an event record. The first 24 bytes are the order key.
 *
 *   0      8      16         20       24    28       32      36           40
 *   | time | rank | sequence | sender | uid | target | route | attachment | numeric fields …
 *
 * - `rank` is `sentAt` at depth 0 and `-depth` otherwise (then `sentAt` equals `time`). Read as unsigned 64-bit
 *   integers, its bits sort by depth and then by `sentAt`.
 * - `sender` is the id plus one, so that `sequence` and `sender` sort as one unsigned 64-bit integer.
 * - `uid` tells physical sends with one key apart. It is odd; the anti-message has the even number below it.
 * - `attachment` is 0, or a handle to data that the host keeps. A timer's handle is negative.
 */
export const enum EventAt {
  Time = 0,
  Rank = 8,
  Sequence = 16,
  Sender = 20,
  Uid = 24,
  Target = 28,
  Route = 32,
  Attachment = 36,
  Fields = 40,
}

/** Byte offsets in a process record, which a history entry saves whole. */
export const enum ProcessAt {
  /** The time of the last event that the process ran. */
  Clock = 0,
  /** How many events it has sent at that time. */
  Sequence = 8,
  /** The history slot of its last event. It may be stale. */
  LastSlot = 12,
  State = 16,
}

export const enum Size {
  SmallestEvent = 48,
  LargestEvent = 128,
  LargestProcess = 128,
  /** Events that fit on the desk at once, and their sends. The host hands over more sends in several calls. */
  DeskEvents = 32,
  DeskSends = 64,
  /** The logarithm of `LargestEvent` in words. */
  BatchWordShift = 5,
  Doorbell = 64,
  Link = 192,
}

/** Byte offsets on a thread's desk, where its host and its kernel exchange records. */
export const enum DeskAt {
  /** A batch of events, `Size.LargestEvent` apart, and then the next time after theirs. One that is alone comes first. */
  Events = 0,
  /** A word for each of them that has run: how many sends then lay on the desk. */
  SendEnds = 4224,
  /** 0 if an event is on the desk alone. */
  BatchSize = 4352,
  /** A key or record that the kernel shows to the host outside the run of an event. */
  Shown = 4480,
  /** Room for twice `Size.DeskSends` records. The second half is the host's own. */
  Sends = 4608,
  End = 20992,
}

/** Byte offsets at the start of a memory that threads share. The host fills it before any kernel starts. */
export const enum HeaderAt {
  /** How much of the memory is allocated. */
  TopKibibytes = 64,
  /** Kibibytes that hosts keep outside this memory and charge to the same limit. */
  HostKibibytes = 128,
  LimitKibibytes = 192,
  ThreadCount = 196,
  EventBytes = 200,
  /** The bytes of a process record that are in use, and the logarithm of the distance between two records. */
  ProcessBytes = 204,
  ProcessShift = 208,
  /** Addresses of three tables: process records by id, threads (one byte each) by id, and doorbells followed by links. */
  Processes = 212,
  Owners = 216,
  Links = 220,
  /** The id of the first record in the table of processes. It is 0 unless other memories share the run. */
  FirstProcess = 224,
  End = 256,
}

/** Byte offsets in a thread's doorbell. */
export const enum DoorbellAt {
  /** How many more markers the thread waits for. */
  Awaited = 0,
  /** The word that it sleeps on. */
  Asleep = 4,
}

/** What `next` returns in place of a history slot. */
export const enum Step {
  /** Nothing may run until another thread moves. */
  Blocked = -1,
  /** All threads have stopped at one point, and everything before it has committed. */
  Paused = -2,
}

export const enum Counter {
  Processed,
  RolledBack,
  Rollbacks,
  AntiMessages,
  Annihilations,
  LazyMatched,
  GvtRounds,
  Uncommitted,
  Pending,
}

/** What the kernel tells a host that has asked for a trace. */
export const enum Notice {
  Straggler,
  Undone,
  AntiMessage,
  Annihilated,
  Held,
  Matched,
  Committed,
  Started,
  Sent,
}

/** A record in a link with this target is a GVT marker. Its key is its sender's report, and its route holds flags. */
export const enum Marker {
  Target = -1,
  OddRound = 1,
  /** The key is that of an event which stopped the run or threw. */
  Halt = 2,
  /** The sender wants all threads to pause. */
  Pause = 4,
}

/** What always holds. The kernel checks these in constant time, and names the one that broke. */
export const enum Invariant {
  GvtNeverFalls,
  NoRollbackBehindGvt,
  NoEventBehindGvt,
  AntiMessageMeetsItsTwin,
  PauseLeavesNoHistory,
}
