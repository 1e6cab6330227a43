import { report } from "./report.js";

report(JSON.parse(process.argv[2])).then((outcome) => console.log(JSON.stringify(outcome)));
