// Preloaded into the CLI: SIGUSR2 brings every timer of an hour to its end, so that a test need not race a deadline.
const { setTimeout: real } = globalThis;

globalThis.setTimeout = (callback, milliseconds, ...rest) => {
  if (milliseconds === 3_600_000) process.once('SIGUSR2', () => callback(...rest));
  return real(callback, milliseconds, ...rest);
};
