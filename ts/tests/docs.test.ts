// Every ```ts block of the README and the docs compiles and runs. A block that starts with `// name.ts` is saved under
// that name, for later blocks of its page to import. A ```ts fragment block is left out. Every link within the
// repository leads to a file, and to a heading if it names one.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { typeErrors } from "./compile.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = join(root, "build", "snippets");
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);
const read = (page) => readFileSync(join(root, page), "utf8");

rmSync(scratch, { recursive: true, force: true });
const snippets = pages.map((page) => {
  const folder = join(scratch, basename(page, ".md"));
  mkdirSync(folder, { recursive: true });
  const files = [...read(page).matchAll(/^```ts\n(.*?)^```$/gms)].map(([, code], index) => {
    const file = join(folder, /^\/\/ ([\w-]+\.ts)\n/.exec(code)?.[1] ?? `block-${index + 1}.ts`);
    writeFileSync(file, `${code}\nexport {};\n`);
    return file;
  });
  return { page, folder, files };
});

test("the snippets compile", () => {
  expect(typeErrors(snippets.flatMap(({ files }) => files))).toEqual([]);
});

test.each(snippets.filter(({ files }) => files.length > 0))("the snippets of $page run", async ({ folder, files }) => {
  writeFileSync(
    join(folder, "all.js"),
    `${files.map((file) => `await import("./${basename(file)}");`).join("\n")}\nconsole.log("all ran");`,
  );
  const { stdout } = await promisify(execFile)(process.execPath, ["all.js"], { cwd: folder });
  expect(stdout).toMatch(/all ran\n$/);
});

const prose = (page) => read(page).replace(/^```.*?^```$/gms, "");

/** The anchors that GitHub gives a page's headings. It numbers those that repeat. */
function anchorsOf(page) {
  const slugs = [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats === 0 ? slug : `${slug}-${repeats}`;
  });
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path === "" ? page : join(dirname(page), path);
  return existsSync(join(root, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.each([...pages, "CHANGELOG.md", "examples/README.md"])("the links of %s lead somewhere", (page) => {
  const links = [...prose(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
});

test("a link to a missing page or heading leads nowhere", () => {
  const links = ["#plain-data", "purity.md#purity", "#purity", "purity.md#plain-data", "missing.md"];
  expect(links.filter((link) => leadsSomewhere("docs/models.md", link))).toEqual(links.slice(0, 2));
});

test("the README lists every page", () => {
  expect(pages.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});
