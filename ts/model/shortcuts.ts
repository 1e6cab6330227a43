// `send`, `sendAt`, `arm` and `id`, generated for one model. Inlined into a handler, where the type or kind is a constant, each
// shrinks to a few checks and stores. They leave everything unusual, and every error, to the context's general methods.
import { DeskAt, EventAt, Size } from "../../assembly/layout.ts";
import type { TimerName } from "./definition.ts";
import type { Views } from "./field-types.ts";
import { generate } from "./generate.ts";
import type { Plan, Route } from "./plan.ts";

export interface Shortcuts {
  send(to: number, delay: number, type: string, payload?: unknown): void;
  sendAt(to: number, time: number, type: string, payload?: unknown): void;
  arm(name: TimerName, delay: number, type: string, payload?: unknown): void;
  id(kind: string, index: number): number;
}

/** Methods for the contexts that lay their sends on `desk`. */
export function shortcutsOf(plan: Plan, { words, doubles }: Views): Shortcuts | undefined {
  const { model, routes, kinds } = plan;
  const byType = Map.groupBy(routes, ({ type }) => type);
  const dispatch = (then = ""): string =>
    `switch (type) { ${[...byType.keys()]
      .map((type, i) => `case ${JSON.stringify(type)}: if (lay${i}(this, to, time, payload)) return ${then}; break;`)
      .join("")} }`;
  const ids = kinds.map(
    ({ name, index: i }) =>
      `case ${JSON.stringify(name)}: if (index < end${i} - ${firstOf(i)}) return ${firstOf(i)} + (index | 0); break;`,
  );
  return generate<Shortcuts>(
    model,
    { words, doubles, ...Object.fromEntries(kinds.map(({ index, end }) => [`end${index}`, end])) },
    `${[...byType.values()].map((own, i) => `const lay${i} = ${laySource(plan, own)};`).join("")}
    return {
      send(to, delay, type, payload) {
        if (typeof delay === "number" && delay >= 0) { const time = this.time + delay; ${dispatch()} }
        this.sendAny(to, delay, type, payload);
      },
      sendAt(to, given, type, payload) {
        if (typeof given === "number" && given >= this.time) { const time = given + 0; ${dispatch()} }
        this.sendAnyAt(to, given, type, payload);
      },
      arm(name, delay, type, payload) {
        if (typeof delay === "number" && delay >= 0 && (typeof name === "string" || typeof name === "number")) {
          const to = this.target, time = this.time + delay; ${dispatch("this.armLast(name)")}
        }
        this.armAny(name, delay, type, payload);
      },
      id(kind, index) {
        if (typeof index === "number" && index >>> 0 === index) switch (kind) { ${ids.join("")} }
        return this.anyId(kind, index);
      },
    };`,
  );
}

function firstOf(kindIndex: number): string {
  return kindIndex === 0 ? "0" : `end${kindIndex - 1}`;
}

/** A function that lays one send of the type of these routes on the desk, or returns false. */
function laySource({ eventWords, usedWords }: Plan, routes: Route[]): string {
  const { codec } = routes[0];
  const choices = routes.map(
    ({ kind, index }) => `if (to < end${kind.index} && to >= ${firstOf(kind.index)}) route = ${index}; else`,
  );
  const unused = Array.from({ length: usedWords - codec.wordCount }, (_, i) => `words[at + ${codec.wordCount + i}] =`);
  const attached = codec.attached.map((name) => `payload[${JSON.stringify(name)}]`);
  // The mask changes nothing, but tells the compiler that no index is out of bounds.
  return `(ctx, to, time, payload) => {
    const count = ctx.nextSend;
    if (!(typeof to === "number" && (to | 0) === to && count < ctx.sendLimit && time < 1 / 0)) return false;
    let route;
    ${choices.join(" ")} return false;
    if (!(time > ctx.time || ctx.mayCascade())) return false;
    const { cutOff } = ctx;
    ctx.cutOff = time < cutOff ? time : cutOff;
    const at = (count & ${2 * Size.DeskSends - 1}) * ${eventWords} + ${DeskAt.Sends / 4};
    ${codec.writeSource}
    doubles[at >> 1] = time;
    words[at + ${EventAt.Target / 4}] = to;
    words[at + ${EventAt.Route / 4}] = route;
    ${unused.join("")} words[at + ${EventAt.Attachment / 4}] = 0;
    ${attached.length > 0 ? `words[at + ${EventAt.Attachment / 4}] = ctx.attach(route, [${attached}]);` : ""}
    ctx.nextSend = count + 1;
    return true;
  }`;
}
