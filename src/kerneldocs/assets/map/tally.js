// Counts a trace's accesses for each cell of its map.
//
// render/map.py does the same in a build, and a test holds the two to the same results. It
// is written twice because this loop over up to two million accesses takes five times as long in
// the build's JavaScript engine, and exceeds that engine's memory.

/**
 * A thread is one number here: block * threadsPerBlock + thread.
 * @typedef {{count: number, first: number[], last: number | null}} Threads
 * `touched` counts elements, and `shared` says whether two threads touched the same one.
 * @typedef {{writers: Threads, readers: Threads, everyone: Threads, touched: number,
 *   shared: boolean}} Visits
 * @typedef {{count: number, nearest: [number, Visits][]}} OutOfBounds
 * `cells` goes by a cell's number, row by row. `idle` has an entry a block.
 * @typedef {{cells: Record<number, Visits>, before: OutOfBounds, after: OutOfBounds,
 *   accesses: number, busy: number, idle: Threads[]}} Tally
 *
 * A row has `width` elements, a cell covers `down` by `across`, and lists end after `listed`.
 * @typedef {{width: number, down: number, across: number, listed: number}} Plan
 */

/**
 * @param {import("./cells.js").Trace} trace
 * @param {Plan} plan
 * @returns {Tally}
 */
export function tallyAccesses(trace, { width, down, across, listed }) {
  const [blocks, perBlock] = [trace.grid, trace.block].map(([x, y, z]) => x * y * z);
  const threadOf = ({ block, thread }) => block * perBlock + thread;
  const columns = Math.ceil(width / across);
  const [cells, before, after] = [new Map(), new Map(), new Map()];
  const add = (places, place, access) =>
    places.get(place)?.push(access) ?? places.set(place, [access]);
  for (const access of trace.accesses) {
    const { element } = access;
    const row = Math.floor(element / width / down);
    const column = Math.floor((element % width) / across);
    if (element < 0) add(before, element, access);
    else if (element >= trace.elements) add(after, element, access);
    else add(cells, row * columns + column, access);
  }

  function threads(numbers) {
    const sorted = [...new Set(numbers)].sort((a, b) => a - b);
    return { count: sorted.length, first: sorted.slice(0, listed), last: sorted.at(-1) ?? null };
  }

  function visits(accesses) {
    const visitor = new Map(accesses.map((access) => [access.element, threadOf(access)]));
    return {
      writers: threads(accesses.filter(({ write }) => write).map(threadOf)),
      readers: threads(accesses.filter(({ write }) => !write).map(threadOf)),
      everyone: threads(accesses.map(threadOf)),
      touched: visitor.size,
      shared: accesses.some((access) => visitor.get(access.element) !== threadOf(access)),
    };
  }

  /** @returns {OutOfBounds} */
  function outOfBounds(places) {
    const nearest = [...places.keys()].sort((a, b) => Math.abs(a) - Math.abs(b)).slice(0, listed);
    return { count: places.size, nearest: nearest.map((at) => [at, visits(places.get(at))]) };
  }

  const busy = new Set(trace.accesses.map(threadOf));
  const idle = [];
  for (let block = 0; block < blocks && idle.length < listed; block++) {
    const all = Array.from({ length: perBlock }, (_, thread) => threadOf({ block, thread }));
    const spare = all.filter((thread) => !busy.has(thread));
    if (spare.length) idle.push(threads(spare));
  }

  return {
    cells: Object.fromEntries([...cells].map(([place, accesses]) => [place, visits(accesses)])),
    before: outOfBounds(before),
    after: outOfBounds(after),
    accesses: trace.accesses.length,
    busy: busy.size,
    idle,
  };
}
