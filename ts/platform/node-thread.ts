// The entry of the library's own workers in Node.
// The model will import the main entry, which loads several times slower once a loader of TypeScript is in the way.
import "../index.ts";
import { serveImported } from "../engine/serve.ts";
import { importModule } from "./import-module.ts";

serveImported(importModule);
