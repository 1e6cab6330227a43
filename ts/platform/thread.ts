/** A worker, as every platform gives it. */
export interface Thread {
  post(message: unknown): void;
  /** Whether it keeps the program alive. */
  hold(held: boolean): void;
  /** Ends it, at once unless it is `idle`. Resolves to whether it is sure to touch no memory again. */
  end(idle: boolean): Promise<boolean>;
}
