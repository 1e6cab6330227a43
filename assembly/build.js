// Compiles the kernel and embeds it in a module, so that users configure no loader for it. Gzipped, hexadecimal is
// a fifth smaller than base 64.
import { writeFileSync } from "node:fs";
import { compileKernel } from "./compile.js";

const binary = Buffer.from(await compileKernel(undefined, process.argv.slice(2)));
const write = (name, contents) => writeFileSync(new URL(`../build/${name}`, import.meta.url), contents);
write("kernel-binary.js", `export default "${binary.toString("hex")}";\n`);
write("kernel-binary.d.ts", "declare const hex: string;\nexport default hex;\n");
