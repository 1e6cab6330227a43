// The process in which one contestant runs once, so that it inherits no compiled code or garbage from another.
import type { Group } from "./harness.ts";

const [suite, title, name, scale] = process.argv.slice(2);
const groups: Group[] = (await import(suite)).default;
const measurement = await groups.find((group) => group.title === title)!.contestants[name](Number(scale));
process.send!({ ...measurement, peakBytes: 1024 * process.resourceUsage().maxRSS }, () => process.exit());
