import { start } from "tidewarp";
import { expect, test } from "vitest";
import { workspace } from "../../tests/command-line/harness.ts";
import shop from "../../tests/command-line/shop.js";
import { injectTraces, readTraces } from "./traces.ts";

async function ordersOf(content, decimal) {
  const { path, write } = workspace();
  write("trace.csv", content);
  const orders = [];
  const onOutput = (row, time, id) => orders.push([time, id, row.amount, row.rush, row.note]);
  const simulation = await start(shop, { workers: 1, params: { mean: 1e12 }, onOutput });
  try {
    injectTraces(simulation, shop, await readTraces({ events: [path("trace.csv")] }), { decimal });
    return { orders, audits: (await simulation.runUntil(5000)).state("office", 0).audits };
  } finally {
    await simulation.close();
  }
}

const header = "time,type,index,amount,rush,note\n";
const clean = `${header}2.5,order,3,1234.5,true,café crème\n1,order,0,-2,false,007\n4,audit,,,,\n`;
const expected = {
  orders: [
    [1, 0, -2, false, "007"],
    [2.5, 3, 1234.5, true, "café crème"],
  ],
  audits: 1,
};
const european = clean.replaceAll(",", ";").replaceAll(".", ",");

test.each(
  Object.entries({
    clean,
    "a byte order mark and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    "UTF-16 with tabs": Buffer.from(`\ufeff${clean.replaceAll(",", "\t")}`, "utf16le"),
    "Windows-1252": Buffer.from(clean, "latin1"),
    "semicolons and decimal commas": european,
    "thousands separators": european.replace("1234", "1.234"),
    "a title and empty rows": `sep=,\nOrders over time, May,,\n\n${clean.replaceAll("\n", "\n,,,\n\n")}`,
    "other letter case and padding": clean
      .replace(header, header.toUpperCase())
      .replace("true", "Yes")
      .replaceAll("order", "Order")
      .replaceAll(",", " , "),
    "ids and other columns":
      "Clerk,event.note,rush,amount,process,type,time\nAl,café crème,1,1234.5,3,order,2.5\nBo,007,0,-2,0,order,1\nCy,,,,8,audit,4",
  }),
)("a trace with %s", async (_name, content) => {
  expect(await ordersOf(content)).toEqual(expected);
});

test("1.234 means what the other numbers or --decimal show", async () => {
  const trace = (time) => `${header.replaceAll(",", ";")}${time};order;0;1.234;no;[1]\n`;
  const amounts = [ordersOf(trace("0,5")), ordersOf(trace("0.5")), ordersOf(trace("1"), "comma")];
  expect((await Promise.all(amounts)).map(({ orders }) => orders[0].slice(2))).toEqual([
    [1234, false, [1]],
    [1.234, false, [1]],
    [1234, false, [1]],
  ]);
  await expect(ordersOf(trace("1"))).rejects.toThrow(
    /line 2: amount is 1.234, which may be 1.234 or 1234. Give --decimal/,
  );
});

test.each([
  ["when,type\n1,audit", /no header row with a column named time/],
  ["TIME,Time ,type\n1,2,audit", /2 columns named time/],
  ["Title\n\ntime,type\n1,audit\n\n09:30,audit", /line 6: time must be a number, not "09:30"/],
  ["time,type\n-1,audit", /line 2: A time must be a number from 0 on/],
  ["time,type\n1,5,audit", /line 2: The row has 3 cells/],
  ["time;type\n1.234;audit\n2;audit;x", /^[^,]*trace.csv, line 3: The row has 3 cells/],
  ["time\n1", /needs a type.*customer, order, audit/],
  ["time,type\n1,customer", /which till/],
  ["time,type,index\n1,customer,8", /no till with index 8/],
  ["time,type,index\n1,order,0", /needs a column named amount/],
  [`${header}1,order,0,,no,x`, /amount must be a number, not ""/],
  [`${header}1,order,0,1,maybe,x`, /rush must be true or false/],
  [`${header}1,order,0,1,no,"open\n2,audit`, /line 2: Quoted field unterminated/],
])("%j is refused with its cause", async (content, message) => {
  await expect(ordersOf(content)).rejects.toThrow(message);
});
