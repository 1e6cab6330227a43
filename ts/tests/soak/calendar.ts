/** Runs things at a later step of the machine. */
export class Calendar {
  now = 0;
  private readonly due = new Map<number, (() => void)[]>();

  at(step: number, action: () => void): void {
    if (!this.due.get(step)?.push(action)) this.due.set(step, [action]);
  }

  tick(): void {
    const actions = this.due.get(++this.now);
    if (actions === undefined) return;
    this.due.delete(this.now);
    for (const action of actions) action();
  }
}
