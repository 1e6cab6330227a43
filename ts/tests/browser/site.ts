import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

export const isolationHeaders = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export interface Site {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

/** Serves a folder on loopback, with `headers` on every response: `isolationHeaders`, or `{}` for none. */
export async function serveFolder(folder: string, headers: Record<string, string>): Promise<Site> {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => files(request, response.setHeaders(new Headers(headers))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
