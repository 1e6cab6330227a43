import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readOpenFlights } from "./openflights.ts";

const airports = `1,"North, Field","Northby","Nowhere","NOR","XNOR",10.5,20,0
2,"South Strip","Southby","Nowhere",\\N,"XSOU",3.3,20,0
3,"Unused","Elseby","Nowhere","ELS","XELS",0,0,0
`;
const routes = `ZZ,9,NOR,1,SOU,2,,0,AAA
YY,8,SOU,2,NOR,1,Y,0,AAA
ZZ,9,NOR,1,NOR,1,,0,AAA
ZZ,9,NOR,1,GON,\\N,,0,AAA
ZZ,9,NOR,1,FAR,77,,0,AAA
`;
const folder = mkdtempSync(join(tmpdir(), "openflights-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(edit) {
  writeFileSync(join(folder, "airports.dat"), edit(airports));
  writeFileSync(join(folder, "routes.dat"), edit(routes));
  return readOpenFlights(folder);
}

test.each([
  ["as published", (text) => text],
  ["from Windows", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["with semicolons", (text) => text.replace(/,(?! )/g, ";")],
  ["with a title, headings and empty rows", (text) => `My data\n\na,b,c,d,e,f,g,h,i\n${text},,,,,,,,\n\n`],
  ["with codes in lower case", (text) => text.replace(/NOR|XSOU/g, (code) => code.toLowerCase())],
])("files %s give the same network", (_, edit) => {
  expect(read(edit)).toEqual({
    airports: [
      { code: "NOR", name: "North, Field", latitude: 10.5, longitude: 20, routes: [{ to: 1, minutes: 90 }] },
      { code: "XSOU", name: "South Strip", latitude: 3.3, longitude: 20, routes: [{ to: 0, minutes: 90 }] },
    ],
    skipped: 2,
  });
});

test.each([
  [(text) => text.replace("3.3", '"3,3"'), /row 2, column 7: "3,3" is not degrees .* decimal point/],
  [(text) => text.replace("3.3", "93"), /from -90 to 90/],
  [(text) => text.replace(",FAR,77,,0,AAA", ""), /routes.dat, row 5, column 6: "" is not an id/],
  [(text) => text.replace(",77,", ",1.000,"), /"1.000" is not an id/],
  [(text) => Buffer.from(text.replace("North", "Nörth"), "latin1"), /not UTF-8/],
  [(text) => text.replace('"XELS"', '"XELS'), /row 3: Quoted field unterminated/],
  [() => "", /has no id in column 1/],
])("fault %# is named", (edit, message) => {
  expect(() => read(edit)).toThrow(message);
});
