import { expect, test } from "vitest";
import { resolveNats } from "./connection.ts";

// The client would take each of these for a server on this host.
test.each([undefined, "", "nats://", {}, { servers: [] }, { servers: "" }])("%j names no server", (nats) => {
  expect(() => resolveNats(nats)).toThrow("nats must give the server's URL");
});

test("a URL's credentials and scheme become options", () => {
  expect(resolveNats("tls://a%40b@one.example:1, tls://two.example")).toMatchObject({
    servers: ["tls://one.example:1", "tls://two.example"],
    token: "a@b",
    tls: {},
  });
});
