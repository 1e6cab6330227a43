// The entry of the library's own workers in Node.
import { serveImported } from "../engine/serve.ts";
import { importModule } from "./import-module.ts";

serveImported(importModule);
