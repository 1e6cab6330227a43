// The entry of the library's own workers in a page with no bundler.
import { serveImported } from "../engine/serve.ts";
import { messageOf } from "../model/errors.ts";

serveImported((url) =>
  import(url).catch((cause: unknown) => {
    if (!(cause instanceof TypeError && /specifier/.test(cause.message))) throw cause;
    const cure = "Import maps do not reach workers: a model's module must import by URL or relative path";
    throw new TypeError(`${messageOf(cause)} ${cure}`, { cause });
  }),
);
