// Compiles the kernel and embeds it in a module, so that users configure no loader for it. It is a character for
// each byte, with the bits of 101 flipped, the mask that gzips best. Gzipped, that is a quarter smaller than base 64.
import { writeFileSync } from "node:fs";
import { compileKernel } from "./compile.js";

const binary = Buffer.from(await compileKernel(undefined, process.argv.slice(2)));
const write = (name, contents) => writeFileSync(new URL(`../build/${name}`, import.meta.url), contents);
const text = binary.map((byte) => byte ^ 101).toString("latin1");
write("kernel-binary.js", `export default ${JSON.stringify(text)};\n`);
write("kernel-binary.d.ts", "declare const text: string;\nexport default text;\n");
