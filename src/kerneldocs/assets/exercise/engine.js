// The page's side of the workers: one compiles, and the others run programs and may be ended.

import { readReport } from "./report.js";

export const MOST_SHOWN_LETTERS = 100_000;
const COMPILE_SECONDS = 120;
const NOT_LOADED = "a script could not be loaded; check the connection";

/** A fault of the browser or the network, and none of the reader's code. */
export class CannotRun extends Error {}

export const hasFibers = () => typeof WebAssembly.Suspending === "function";

export const NO_FIBERS =
  "this browser lacks JSPI (JavaScript Promise Integration), which lets a thread " +
  "wait at a barrier. Chrome 137, Firefox 153, Safari 27 and later have it";

const startWorker = (name) => new Worker(new URL(name, import.meta.url), { type: "module" });

/**
 * Sends a request, and gives each answer to `onMessage`, until that or a timer settles the promise.
 * `onMessage` also gets {resolve, reject, after(seconds, action)}.
 */
function converse(worker, request, signal, onMessage) {
  signal.throwIfAborted();
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let timer;
  return new Promise((resolve, reject) => {
    const after = (seconds, action) => {
      timer = setTimeout(action, seconds * 1000);
    };
    worker.addEventListener(
      "message",
      ({ data }) => onMessage(data, { resolve, reject, after }),
      options,
    );
    worker.addEventListener(
      "error",
      ({ message }) => reject(new CannotRun(message || NOT_LOADED)),
      options,
    );
    signal.addEventListener("abort", () => reject(signal.reason), options);
    worker.postMessage(request);
  }).finally(() => {
    listening.abort();
    clearTimeout(timer);
  });
}

let compiler = null;
let compilations = 0;

/** Ends the compiler. The next compilation loads it again. */
export function dropCompiler() {
  compiler?.terminate();
  // Another editor on the page may be waiting for it.
  compiler?.dispatchEvent(new MessageEvent("message", { data: { dropped: true } }));
  compiler = null;
}

/** Returns {messages}, with `module` and `sites` if it compiled. */
export async function compile(request, listener) {
  // It would take the preprocessor's two passes, which only the terminal's emulator makes.
  if (Object.values(request.files).some((text) => text.includes("__CUDA_ARCH__"))) {
    throw new CannotRun("__CUDA_ARCH__ works only with kerneldocs in a terminal");
  }
  let built = null;
  while (!built) built = await askCompiler(request, listener);
  return built;
}

/** Null if the compiler was dropped meanwhile. */
async function askCompiler(request, { signal, onLoading, onCompiling }) {
  signal.throwIfAborted();
  compiler ??= startWorker("compile-worker.js");
  const id = ++compilations;
  try {
    return await converse(
      compiler,
      { id, ...request },
      signal,
      (data, { resolve, reject, after }) => {
        if ("progress" in data) onLoading(data.progress, data.wasKept);
        if (data.dropped) resolve(null);
        if (data.id !== id) return;
        if (data.built) resolve(data.built);
        if (data.broken) reject(new CannotRun(data.broken));
        if (data.compiling) {
          onCompiling();
          after(COMPILE_SECONDS, () =>
            reject(new CannotRun(`compiling took over ${COMPILE_SECONDS} s`)),
          );
        }
      },
    );
  } catch (error) {
    if (error instanceof CannotRun) dropCompiler();
    throw error;
  }
}

// Each may hold 512 MB for its program, so more would be too much for a phone.
const WORKERS = Math.min(2, navigator.hardwareConcurrency);

class RunWorker {
  worker = startWorker("run-worker.js");
  /** Why it can run no program, if it cannot. */
  problem = null;
  /** Whether it has run a program, and all of them have ended. */
  isIdle = false;

  constructor() {
    this.worker.onerror = () => {
      this.problem = NOT_LOADED;
    };
  }
}

// The workers of the last Run, in their order. Each holds a pool of stacks that suits its cases.
const idleWorkers = [];

function takeWorker(n) {
  const taken = idleWorkers[n] ?? new RunWorker();
  idleWorkers[n] = null;
  return taken;
}

/** Deals programs out to workers in turn. Make it before compiling, so that one starts meanwhile. */
export class Runner {
  #workers = [takeWorker(0)];
  #lastRuns = Array(WORKERS).fill(Promise.resolve());
  #outputs = [];
  #closing = new AbortController();
  signal = this.#closing.signal;

  constructor(limits, signal = null) {
    this.limits = limits;
    signal?.addEventListener("abort", () => this.#closing.abort(signal.reason));
  }

  /** What the first program that has not ended has printed so far, or else the last one. */
  get printed() {
    const last = this.#outputs.at(-1) ?? { stdout: "", stderr: "" };
    return this.#outputs.find(({ hasEnded }) => !hasEnded) ?? last;
  }

  /**
   * Returns verdict.js's Run, with the `trace`, the `counts` and any `crash`.
   * Once a program has run out of time, those after it may be refused.
   * @returns {Promise<any>}
   */
  run(built, options) {
    const output = { stdout: "", stderr: "", hasEnded: false };
    const n = (this.#outputs.push(output) - 1) % WORKERS;
    this.#workers[n] ??= takeWorker(n);
    const run = this.#lastRuns[n].then(() => this.#runOn(this.#workers[n], built, options, output));
    this.#lastRuns[n] = run;
    // The caller need not wait for all that it has started.
    run.catch(() => {});
    return run;
  }

  async #runOn(
    runWorker,
    { module, sites },
    { args = [], traced = null, counted = false, resultFile = null, onPrinted = (_output) => {} },
    output,
  ) {
    this.signal.throwIfAborted();
    if (runWorker.problem) throw new CannotRun(runWorker.problem);
    const { seconds, outputBytes } = this.limits;
    const variables = [
      `KERNELDOCS_TRACED=${traced ?? ""}`,
      `KERNELDOCS_COUNTED=${Number(counted)}`,
    ];
    const request = {
      module,
      sites,
      args,
      variables,
      hasFibers: hasFibers(),
      outputBytes,
      shownLetters: MOST_SHOWN_LETTERS,
      resultFile,
    };
    let report = "";

    runWorker.isIdle = false;
    const { worker } = runWorker;
    const ended = await converse(worker, request, this.signal, (data, { resolve, after }) => {
      if (data.started) after(seconds, () => resolve({ exitCode: -1, timedOut: true }));
      if (data.reported) report += data.reported;
      if (data.ended) resolve(data.ended);
      if (data.printed) {
        output.stdout += data.printed.stdout;
        output.stderr += data.printed.stderr;
        onPrinted(output);
      }
    });
    output.hasEnded = true;
    if (ended.timedOut) runWorker.problem = "an earlier program has not ended";
    else runWorker.isIdle = true;
    const reported = readReport(report);
    if (reported.stop?.kind === "no-fibers") throw new CannotRun(NO_FIBERS);
    let stopped = null;
    if (ended.timedOut) stopped = `ran for more than ${seconds} s`;
    if (ended.flooded) stopped = `printed more than ${outputBytes / 2 ** 20} MB`;
    return { ...ended, stdout: output.stdout, stderr: output.stderr, stopped, ...reported };
  }

  /** Ends the programs that still run. */
  close() {
    this.#closing.abort();
    for (const [n, runWorker] of this.#workers.entries()) {
      const isReusable = runWorker.isIdle && !runWorker.problem;
      if (isReusable && !idleWorkers[n]) idleWorkers[n] = runWorker;
      else runWorker.worker.terminate();
    }
  }
}
