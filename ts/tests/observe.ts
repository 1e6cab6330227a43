/** All that a user can see of a run that does not depend on its mode, and its stats. */
export async function observe(engine, model, options) {
  const outputs = [];
  try {
    const result = await engine(model, { ...options, onOutput: (...row) => void outputs.push(row) });
    const states = model.kinds.map(({ name }) => result.states(name));
    const committed = result.committed ?? result.stats.committed;
    return { seen: { outputs, reason: result.reason, now: result.now, committed, states }, stats: result.stats };
  } catch (error) {
    const { code, message, process, time, type, path } = error;
    return { seen: { outputs, error: { code, message, process, time, type, path } }, error };
  }
}
