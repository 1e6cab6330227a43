import { replicate } from "tidewarp";
import { expect, test } from "vitest";
import { expectAgreement } from "../agreement.ts";
import model, { measure } from "./model.ts";
import { erlang } from "./theory.ts";

const run = (params) => replicate(model, { seeds: 40, until: 60 * 3600, workers: 1, params, measure });

test("with patient callers it is Erlang C, and the priority line waits as Cobham's formula says", async () => {
  const { queuedShare, wait } = erlang(14, 100 / 1800, 180);
  expect([queuedShare.toFixed(6), wait.toFixed(3)]).toEqual(["0.174132", "7.836"]);
  const priorityWait = queuedShare / (14 / 180 - 40 / 3600);
  expectAgreement(await run({ meanPatience: Infinity }), { queuedShare, wait, priorityWait }, 0.05);
});

test("with callers who hang up it is Erlang A", async () => {
  const { queuedShare, abandonedShare } = erlang(11, 200 / 3600, 180, 120);
  expectAgreement(await run({ agents: 11 }), { queuedShare, abandonedShare }, 0.02);
});
