/** Whether things start to move by themselves. */
export const autoplay = !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Calls `frame` with the time since its last call, while `element` is on the screen. Frames never overlap. */
export function eachFrame(element: Element, frame: (seconds: number) => unknown): void {
  let visible = false;
  let wake = () => {};
  new IntersectionObserver((entries) => {
    visible = entries.at(-1)!.isIntersecting;
    wake();
  }).observe(element);
  void (async () => {
    for (let last = 0; ;) {
      while (!visible) await new Promise<void>((resolve) => (wake = resolve));
      const now = await new Promise(requestAnimationFrame);
      await frame(Math.min((now - last) / 1000, 0.1));
      last = now;
    }
  })();
}
