// What two hosts must share to work on one simulation. No code crosses the network, so they compare digests of it.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import binary from "#kernel-binary";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { type AnyModel, outlineOf, requireModel } from "../model/model.ts";

export interface Identity {
  /** Tidewarp's, with a digest of its kernel. */
  version: string;
  /** The name of the model's file, for messages. */
  file: string;
  /** Of that file and of all that it imports from outside packages, wherever they lie and however their lines end. */
  digest: string;
}

/** The files that a model is made of. */
export async function sourcesOf(model: AnyModel): Promise<string[]> {
  requireModel(model);
  if (!model.url?.startsWith("file:"))
    throw new TidewarpError("InvalidModel", "On a cluster a model needs url: import.meta.url, for nodes to import");
  const entry = fileURLToPath(model.url);
  const files = new Set<string>();
  const lister: Plugin = {
    name: "list",
    setup: (bundle) => bundle.onLoad({ filter: /./, namespace: "file" }, ({ path }) => void files.add(path)),
  };
  await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    packages: "external",
    platform: "node",
    format: "esm",
    loader: { ".node": "empty", ".wasm": "empty" },
    logLevel: "silent",
    plugins: [lister],
  }).catch((cause: unknown) => {
    throw new TidewarpError("InvalidModel", `The imports of ${entry} cannot be read: ${messageOf(cause)}`, { cause });
  });
  return [...files];
}

/** Reads the model's `sources` as they are now. */
export async function identify(model: AnyModel, sources: string[]): Promise<Identity> {
  const parts = [];
  for (const path of sources) parts.push(digestOf((await readFile(path, "latin1")).replaceAll("\r\n", "\n")));
  return {
    version: `${createRequire(import.meta.url)("tidewarp/package.json").version}+${digestOf(binary).slice(0, 8)}`,
    file: basename(fileURLToPath(model.url!)),
    digest: digestOf([model.ordinal, outlineOf(model), ...parts.sort()].join()),
  };
}

/** How a node differs from what a run needs, if it does. */
export function difference(node: Identity, wanted: Identity): string | undefined {
  if (node.version !== wanted.version) return `has Tidewarp ${node.version}, not ${wanted.version}`;
  if (node.digest === wanted.digest) return undefined;
  const [has, needs] = [node, wanted].map(({ file, digest }) => `${file} ${String(digest).slice(0, 8)}`);
  return `has another model (${has}, not ${needs})`;
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
