/** A worker, as every platform gives it. */
export interface Thread {
  post(message: unknown): void;
  /** Whether it keeps the program alive. */
  hold(held: boolean): void;
  /** Ends it, at once unless it is `idle`. Resolves to whether it is sure to touch no memory again. */
  end(idle: boolean): Promise<boolean>;
}

/** A bundled model's `url` is that of the whole application, which a thread must not run again. */
export const BUNDLED = "under a bundler, threads need the spawn option";
