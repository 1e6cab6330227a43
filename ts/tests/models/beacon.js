// Lets a test hear from inside a handler, on any thread and even if the handler never returns.
let sender;

export function signal(value) {
  (sender ??= new BroadcastChannel("beacon").unref()).postMessage(value);
}

/** Returns the way to stop listening. */
export function listen(listener) {
  const receiver = new BroadcastChannel("beacon");
  receiver.onmessage = ({ data }) => listener(data);
  return () => receiver.close();
}
