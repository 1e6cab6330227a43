// Compiles the kernel and embeds it in a module, so that users configure no loader for it.
import { writeFileSync } from "node:fs";
import { compileKernel } from "./compile.js";

const binary = Buffer.from(await compileKernel(undefined, process.argv.slice(2)));
const write = (name, contents) => writeFileSync(new URL(`../build/${name}`, import.meta.url), contents);
write("kernel-binary.js", `export default "${binary.toString("base64")}";\n`);
write("kernel-binary.d.ts", "declare const base64: string;\nexport default base64;\n");
