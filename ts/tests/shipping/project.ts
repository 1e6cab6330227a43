// A user's project: the files of ./app, outside this repository, with the package installed by npm.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** What `report` in ./app gives, in every JavaScript engine and on any number of threads. */
export const digest = "d28d57de79d55235";

export class Project {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "tidewarp-")));

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, text: string): void {
    writeFileSync(this.path(name), text);
  }

  /** Resolves to what the program prints, if it exits with 0. */
  async run(program: string, args: string[], folder = "."): Promise<string> {
    // Neither vitest's settings nor those of `npm test` are a user's.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(VITEST|NODE_ENV$|npm_config_local_)/.test(name),
    );
    const options = { cwd: this.path(folder), env: Object.fromEntries(inherited) };
    const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return stdout;
  }

  /** Resolves to the JSON that Node prints. */
  async node(...args: string[]) {
    return JSON.parse(await this.run(process.execPath, args));
  }

  async install(source: string): Promise<void> {
    cpSync(new URL("app", import.meta.url), this.folder, { recursive: true });
    this.write("package.json", JSON.stringify({ private: true, type: "module" }));
    await this.run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source]);
  }

  /** Packs a copy with no scripts, since `prepare` would rebuild what other tests are reading. */
  async pack(): Promise<string> {
    const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    for (const name of [...manifest.files, "README.md", "LICENSE", ".gitignore", "build/.gitignore"]) {
      if (existsSync(join(root, name))) cpSync(join(root, name), this.path(`packed/${name}`), { recursive: true });
    }
    this.write("packed/package.json", JSON.stringify({ ...manifest, scripts: {} }));
    const [{ filename }] = JSON.parse(await this.run("npm", ["pack", "--json"], "packed"));
    return this.path(`packed/${filename}`);
  }
}

/** An empty project that lasts as long as the suite. */
export function useProject(): Project {
  const project = new Project();
  afterAll(() => rmSync(project.folder, { recursive: true }));
  return project;
}

/** The same with the packed tarball installed. */
export function usePackedProject(): Project {
  const project = useProject();
  beforeAll(async () => project.install(await project.pack()));
  return project;
}
