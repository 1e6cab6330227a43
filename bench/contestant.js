// The process in which one contestant runs once, so that it inherits no compiled code or garbage from another.
import { register } from "tsx/esm/api";

// Not by a flag, which every thread would inherit whether its model needs it or not.
register();
const [suite, title, name, scale] = process.argv.slice(2);
const { default: groups } = await import(suite);
const measurement = await groups.find((group) => group.title === title).contestants[name](Number(scale));
process.send({ ...measurement, peakBytes: 1024 * process.resourceUsage().maxRSS }, () => process.exit());
