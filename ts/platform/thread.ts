/** A worker, as every platform gives it. */
export interface Thread {
  post(message: unknown): void;
  /** Whether it keeps the program alive. */
  hold(held: boolean): void;
  /**
   * Ends it, at once unless it is `idle`. Resolves to whether it is sure to touch no memory again.
   * `hasEffects` tells that its model may have begun work of its own, for a platform that cannot see such work.
   */
  end(idle: boolean, hasEffects?: boolean): Promise<boolean>;
}

/** How long an idle thread may take to finish what its model began, such as writing to a file. */
export const GRACE_MILLISECONDS = 2000;

/** A bundled model's `url` is that of the whole application, which a thread must not run again. */
export const BUNDLED = "under a bundler, threads need the spawn option";

/** How a worker answers the thread that started it. The buffers in `moved` go with the message, and are not copied. */
export type Answer = (message: unknown, moved: ArrayBuffer[]) => void;
