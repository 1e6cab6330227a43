import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf } from "../model/errors.ts";
import { refuse } from "./failure.ts";

const LARGEST_TEXT_BYTES = 2 ** 28;

export function requireFile(path: string): void {
  if (!existsSync(path)) refuse(`There is no file ${path}`);
  if (statSync(path).isDirectory()) refuse(`${path} is a folder, not a file`);
}

/** The text of a file that a user has saved, in whichever encoding. */
export async function readText(path: string): Promise<string> {
  requireFile(path);
  if (statSync(path).size > LARGEST_TEXT_BYTES) refuse(`${path} is larger than the limit of 256 MB`);
  const bytes = readFileSync(path);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  const [{ detect }, { default: iconv }] = await Promise.all([import("chardet"), import("iconv-lite")]);
  return iconv.decode(bytes, detect(bytes) ?? refuse(`${path} is not text`));
}

export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    refuse(`${path} is not JSON: ${messageOf(error)}`);
  }
}

/** Replaces a file so that a crash at any moment leaves the old one or the new one, whole. */
export async function replaceFile(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  await writeFile(`${path}.partial`, content, { flush: true });
  await rename(`${path}.partial`, path);
}

type PathsByFlag = Record<string, string | undefined>;

/** Refuses, before any work is done, a file to write that cannot be written or that another flag names. */
export function checkDestinations(written: PathsByFlag, read: PathsByFlag): void {
  const given = (paths: PathsByFlag): [string, string][] =>
    Object.entries(paths).filter((entry): entry is [string, string] => entry[1] !== undefined);
  for (const [flag, path] of given(written)) {
    const clash = given({ ...read, ...written }).find(
      ([other, itsPath]) => other !== flag && isSameFile(path, itsPath),
    );
    if (clash !== undefined) refuse(`${flag} and ${clash[0]} are the same file, ${path}`);
    if (existsSync(path) && !statSync(path).isFile()) refuse(`${flag} must be a file, and ${path} is not one`);
    try {
      accessSync(dirname(path), constants.W_OK);
      if (existsSync(path)) accessSync(path, constants.W_OK);
    } catch (error) {
      refuse(`${flag} ${path} cannot be written: ${messageOf(error)}`);
    }
  }
}

export function isSameFile(a: string, b: string): boolean {
  if (!existsSync(a) || !existsSync(b)) return resolve(a) === resolve(b);
  const [first, second] = [a, b].map((path) => statSync(path, { bigint: true }));
  return first.dev === second.dev && first.ino === second.ino;
}
