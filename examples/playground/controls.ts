import { html } from "lit-html";

/** A row of buttons of which one is chosen. */
export function choice<T>(label: string, options: [string, T][], chosen: T, choose: (value: T) => void) {
  const button = ([name, value]: [string, T]) =>
    html`<button aria-pressed=${value === chosen} @click=${() => choose(value)}>${name}</button>`;
  return html`<div class="control" role="group" aria-label=${label}>
    <span>${label}</span>
    <div class="choice">${options.map(button)}</div>
  </div>`;
}

export function slider(label: string, text: string, range: [number, number], value: number, set: (to: number) => void) {
  const onInput = (event: Event) => set((event.target as HTMLInputElement).valueAsNumber);
  return html`<label class="control">
    <span>${label} <b>${text}</b></span>
    <input type="range" min=${range[0]} max=${range[1]} .value=${String(value)} @input=${onInput} />
  </label>`;
}

export function figures(values: Record<string, string | number>) {
  const figure = ([name, value]: [string, string | number]) =>
    html`<div>
      <dt>${name}</dt>
      <dd data-figure=${name}>${value}</dd>
    </div>`;
  return html`<dl class="figures">${Object.entries(values).map(figure)}</dl>`;
}
