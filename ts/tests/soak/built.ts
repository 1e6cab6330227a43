// The insides of the built package. The trials run that copy, since it is the one that their model imports.
export { Channel } from "../../../build/dist/ts/cluster/channel.js";
export { Relay } from "../../../build/dist/ts/cluster/relay.js";
export { Lane } from "../../../build/dist/ts/engine/lane.js";
export { Simulation } from "../../../build/dist/ts/engine/simulation.js";
export { kernelModuleNow } from "../../../build/dist/ts/kernel/kernel.js";
export { closeMemory, openMemory } from "../../../build/dist/ts/kernel/memory.js";
export * as order from "../../../build/dist/ts/model/order.js";
