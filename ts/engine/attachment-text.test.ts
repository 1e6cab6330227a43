import { expect, test } from "vitest";
import { Attachments, captureValues } from "../model/attachments.ts";
import { firstDifference } from "../model/difference.ts";
import { lastSize } from "../model/plain-data.ts";
import { decodeAttachment, encodeAttachment } from "./attachment-text.ts";

const route = { type: "note", codec: { attached: ["body"] } };
const twice = { n: 1 };

function acrossThreads(body) {
  const attachments = new Attachments();
  const sent = attachments.add(captureValues(route, [body]), lastSize.bytes, lastSize.fitsJson);
  const arrived = decodeAttachment(attachments, encodeAttachment(attachments, sent));
  return { data: attachments.dataOf(arrived), fitsJson: attachments.fitsJson(arrived) };
}

test.each([
  ["text with a lone surrogate", "j[\ud800", true],
  ["a tree", { b: [1e-320, null, true], a: { toJSON: "x" } }, true],
  ["-0", [-0], false],
  ["NaN", { a: NaN }, false],
  ["Infinity", Infinity, false],
  ["undefined", { a: undefined }, false],
  ["a hole", new Array(2), false],
  ["a bigint", 1n, false],
  ["a Set", new Set([1]), false],
  ["a typed array", Uint8Array.of(1), false],
  ["a shared reference", [twice, twice], false],
])("%s crosses threads unchanged", (_name, body, fitsJson) => {
  const arrived = acrossThreads(body);
  expect(firstDifference(arrived.data, [body], "")).toBeUndefined();
  expect(arrived.fitsJson).toBe(fitsJson);
});
