// `send`, `sendAt` and `id`, generated for one model. Inlined into a handler, where the type or kind is a constant, each
// shrinks to a few checks and stores. They leave everything unusual, and every error, to the context's general methods.
import { DeskAt, EventAt, Size } from "../../assembly/layout.ts";
import { generate } from "./generate.ts";
import { limits } from "./limits.ts";
import type { AnyModel } from "./model.ts";
import type { Plan, Route } from "./plan.ts";

export interface Shortcuts {
  send(to: number, delay: number, type: string, payload?: unknown): void;
  sendAt(to: number, time: number, type: string, payload?: unknown): void;
  id(kind: string, index: number): number;
}

const known = new WeakMap<AnyModel, Shortcuts | undefined>();

/** They do not depend on the parameters, so every run of a model gets the same. */
export function shortcutsOf(plan: Plan): Shortcuts | undefined {
  if (!known.has(plan.model)) known.set(plan.model, generate<Shortcuts>({}, sourceOf(plan)));
  return known.get(plan.model);
}

function sourceOf({ routes, kinds, eventWords }: Plan): string {
  const byType = new Map<string, Route[]>();
  for (const route of routes)
    if (route.codec.attached.length === 0) byType.set(route.type, [...(byType.get(route.type) ?? []), route]);
  const now = `this.doubles[${EventAt.Time / 8}]`;
  const dispatch = (time: string): string =>
    `switch (type) { ${[...byType.keys()]
      .map((type, i) => `case ${JSON.stringify(type)}: if (lay${i}(this, to, ${time}, payload)) return; break;`)
      .join("")} }`;
  const firstIds = kinds.map(({ name, index }) => `kind === ${JSON.stringify(name)} ? ${index} :`).join("");
  return `
    ${[...byType.values()].map((own, i) => `const lay${i} = ${laySource(own, eventWords)};`).join("")}
    return {
      send(to, delay, type, payload) {
        if (typeof delay === "number" && delay >= 0) { const time = ${now} + delay; ${dispatch("time")} }
        this.sendAny(to, delay, type, payload);
      },
      sendAt(to, time, type, payload) {
        if (typeof time === "number" && time >= ${now}) ${dispatch("time + 0")}
        this.sendAnyAt(to, time, type, payload);
      },
      id(kind, index) {
        const at = ${firstIds} -1;
        if (at >= 0 && typeof index === "number" && index >= 0) {
          const id = this.bounds[at] + (index | 0);
          if ((index | 0) === index && id < this.bounds[at + 1]) return id;
        }
        return this.anyId(kind, index);
      },
    };`;
}

/** A function that lays one send of the type of these routes on the desk, or returns false. */
function laySource(routes: Route[], eventWords: number): string {
  const choices = routes.map(
    ({ kind, index }) =>
      `to < bounds[${kind.index + 1}] && to >= ${kind.index === 0 ? 0 : `bounds[${kind.index}]`} ? ${index} :`,
  );
  return `(ctx, to, time, payload) => {
    const { words, doubles, bounds, sendCount } = ctx;
    if (!(typeof to === "number" && (to | 0) === to && time < 1 / 0 && sendCount < ${Size.DeskSends})) return false;
    const route = ${choices.join("")} -1;
    if (route < 0 || doubles[${EventAt.Rank / 8}] <= ${-limits.depth}) return false;
    const at = sendCount * ${eventWords} + ${DeskAt.Sends / 4};
    ${routes[0].codec.writeSource}
    doubles[at >> 1] = time;
    words[at + ${EventAt.Target / 4}] = to;
    words[at + ${EventAt.Route / 4}] = route;
    words[at + ${EventAt.Attachment / 4}] = 0;
    ctx.sendCount = sendCount + 1;
    return true;
  }`;
}
