// Prints what costly things happen when the package is imported, and then when a model runs.
const seen = new Set();
for (const name of ["compile", "instantiate", "Module", "Instance", "Memory"]) {
  const watch =
    (trap) =>
    (...args) => (seen.add(name), trap(...args));
  WebAssembly[name] = new Proxy(WebAssembly[name], {
    apply: watch(Reflect.apply),
    construct: watch(Reflect.construct),
  });
}
process.on("worker", () => seen.add("worker"));

const [{ simulate }, { phold }] = await Promise.all(
  ["", "/phold", "/blocks", "/testing"].map((entry) => import(`tidewarp${entry}`)),
);
await new Promise(setImmediate);
const onImport = [...seen];
for (const workers of [1, 2]) await simulate(phold, { until: 0.1, workers });
console.log(JSON.stringify({ onImport, onRun: [...seen] }));
