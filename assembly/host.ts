// What the kernel asks of its host. A record that a call is about lies on the desk, at `DeskAt.Shown`.

/** The event in this history slot was undone, because of something that `culprit` sent (-1: nobody). */
export declare function undone(slot: u32, culprit: i32): void;
/** The event in this history slot, which the host asked to hear of, has committed. */
export declare function committed(slot: u32): void;
/**
 * Whether this timer is disarmed. If so the host takes it over, and puts it back should the disarming be undone.
 * To spare itself that, it may refuse one that is not `due`.
 */
export declare function takeDisarmed(attachment: i32, due: bool): bool;
/** The record is pending and live. */
export declare function listed(): void;
export declare function noticed(notice: i32): void;

export declare function retain(attachment: i32): void;
export declare function release(attachment: i32): void;
export declare function sameData(attachment: i32, other: i32): bool;
/** Serialises an attachment and returns its size. `writeEncoded` follows. */
export declare function encode(attachment: i32): u32;
export declare function writeEncoded(address: usize): void;
/** Returns a new attachment for bytes that `encode` made on another thread. */
export declare function decode(address: usize, bytes: u32): i32;

/** These two throw. */
export declare function outOfMemory(): void;
export declare function broken(invariant: i32): void;
