// A one-thread node for PHOLD. It tells its parent when it has joined, and ends with it.
import { join } from "tidewarp/cluster";
import { phold } from "tidewarp/phold";

await join(phold, { nats: process.argv[2], workers: 1 });
process.on("disconnect", () => process.exit());
process.send!("joined");
