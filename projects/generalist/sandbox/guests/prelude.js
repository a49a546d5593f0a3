/* eslint-disable @typescript-eslint/no-unused-expressions, @typescript-eslint/ban-ts-comment */
// Runs inside QuickJS before the job, and gives it the few globals that scripts expect.
// The refusals here only explain. What protects the machine is that nothing else is handed in.
// @ts-nocheck -- these are QuickJS's globals, not Node's.
(write) => {
  let hasPrinted = false;
  let hasEnded = false;
  let failure = undefined;
  let now = 0;
  let lastId = 0;
  const timers = new Map();

  const plain = (_key, value) =>
    typeof value === "bigint"
      ? String(value)
      : value instanceof Set || value instanceof Map
        ? [...value]
        : value;
  const show = (value) =>
    typeof value === "object" && !(value instanceof Error)
      ? JSON.stringify(value, plain)
      : String(value);
  const print = (text) => void ((hasPrinted = true), write(String(text)));
  const log = (...values) => print(`${values.map(show).join(" ")}\n`);
  const refuse = (what) => {
    throw new Error(`The sandbox has no ${what}.`);
  };

  const module = { exports: {} };
  const require = (name) => refuse(`files, network or packages, so "${name}" cannot be loaded`);
  Object.assign(globalThis, {
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
    module,
    require: Object.assign(require, { main: module }),
    fetch: () => refuse("network"),
    process: {
      argv: [],
      stdout: { write: print },
      get env() {
        return refuse("environment variables");
      },
    },
    setTimeout(callback, delay, ...args) {
      timers.set(++lastId, { at: now + (Number(delay) || 0), run: () => callback(...args) });
      return lastId;
    },
    clearTimeout: (id) => timers.delete(id),
  });

  function fail(error) {
    const frames = String(error?.stack ?? "").split("\n");
    const own = frames.filter((frame) => frame.trim() && !frame.includes("prelude"));
    failure ??= [String(error), ...own.slice(0, 4)].join("\n");
  }

  return {
    fail,
    failure: () =>
      failure ?? (hasEnded ? undefined : "The code waits for a promise that never settles."),
    /** As in a console, a script that prints nothing shows the value of its last expression. */
    async follow(script) {
      try {
        const value = await (await script)?.value;
        if (!hasPrinted && value !== undefined && timers.size === 0) log(value);
        hasEnded = true;
      } catch (error) {
        fail(error);
      }
    },
    /** Timers fire in order, without the wait. */
    runNextTimer() {
      const [id, timer] = [...timers].sort(([, a], [, b]) => a.at - b.at)[0] ?? [];
      if (!timer || failure) return false;
      timers.delete(id);
      now = timer.at;
      try {
        timer.run();
      } catch (error) {
        fail(error);
      }
      return true;
    },
  };
};
