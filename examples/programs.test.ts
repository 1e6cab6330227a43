import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const run = (folder, ...rest) =>
  promisify(execFile)(process.execPath, [`${folder}/main.ts`, ...rest], {
    cwd: new URL(".", import.meta.url),
  });

test.each([
  ["call-centre", [], /'12 agents' +│ 'wait' +│ '6.07 ± 0.21' +│ '3.85 ± 0.12'/],
  ["jackson", [], /jobs: 5.4492 \(95% interval 5.3823 to 5.5162\); theory 5.4556/],
  ["epidemic", ["20000"], /day +21 +\d{4} infectious #+\n[^]*Final size 0.7894; theory 0.7968/],
  ["air-traffic", [], /Closing H2 for four hours adds \d+ hours[^]*│ 0 +│ 'H2' +│ 'Hub 2' +│ 'closed'/],
])("the program of %s prints its answer", async (folder, rest, answer) => {
  expect((await run(folder, ...rest)).stdout).toMatch(answer);
});

test("air traffic names what it cannot find", async () => {
  await expect(run("air-traffic", "nowhere")).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no such file.*nowhere.airports\.dat/),
  });
});
