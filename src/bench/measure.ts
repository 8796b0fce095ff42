// Times candidates interleaved within one process, so that drift in CPU speed affects all equally.

const ROUNDS = 15;
const SAMPLE_MS = 20;

export function getMedian(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] as number;
}

type Loop = (repeats: number) => unknown;

let loopCount = 0;

/** Compiles a loop for one candidate. A shared loop would be megamorphic, and add its cost to each. */
function compileLoop<T>(inputs: readonly T[], callback: (input: T) => unknown, awaited: boolean): Loop {
  const body = `return ${awaited ? "async" : ""} function loop${loopCount++}(repeats) {
    const outputs = new Array(inputs.length);
    while (repeats-- > 0) for (let i = 0; i < inputs.length; i++) outputs[i] = ${awaited ? "await" : ""} callback(inputs[i]);
    return outputs;
  }`;
  // oxlint-disable-next-line typescript/no-implied-eval -- see above
  return (new Function("inputs", "callback", body) as (...args: unknown[]) => Loop)(inputs, callback);
}

async function measureLoop(loop: Loop, repeats: number): Promise<number> {
  const start = performance.now();
  await loop(repeats);
  return performance.now() - start;
}

/** Returns each candidate's median nanoseconds per input. */
export async function measure<T>(
  inputs: readonly T[],
  candidates: Record<string, (input: T) => unknown>,
  { awaited = false, rounds = ROUNDS, sampleMs = SAMPLE_MS } = {},
): Promise<[name: string, ns: number][]> {
  const runs = [];
  for (const [name, callback] of Object.entries(candidates)) {
    const loop = compileLoop(inputs, callback, awaited);
    let repeats = 1;
    // Twice, because the first passes are cold.
    for (let pass = 0; pass < 2; pass++) while ((await measureLoop(loop, repeats)) < sampleMs) repeats *= 2;
    runs.push({ name, loop, repeats, times: [] as number[] });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { loop, repeats, times } of [
      ...runs.slice(round % runs.length),
      ...runs.slice(0, round % runs.length),
    ]) {
      times.push(((await measureLoop(loop, repeats)) * 1e6) / repeats / inputs.length);
      await new Promise(setImmediate);
    }
  }
  return runs.map(({ name, times }) => [name, getMedian(times)]);
}

export function formatDuration(ns: number): string {
  const [unit, size] = ns >= 1e6 ? ["ms", 1e6] : ns >= 1e3 ? ["µs", 1e3] : ["ns", 1];
  return `${Number((ns / size).toPrecision(3))} ${unit}`;
}

/** Prints one row. Each ratio is a candidate's result divided by the first result. */
export function printRow(
  title: string,
  results: [string, number][],
  format: (value: number) => string = formatDuration,
): void {
  const baseline = results[0]?.[1] as number;
  const cells = results.map(
    ([name, value], i) => `${name} ${format(value)}${i ? ` (${(value / baseline).toFixed(2)}x)` : ""}`,
  );
  console.log(`${title}: ${cells.join(", ")}`);
}

export async function compare<T>(title: string, ...args: Parameters<typeof measure<T>>): Promise<void> {
  printRow(title, await measure(...args));
}

export function createArray<T>(count: number, create: (i: number) => T): T[] {
  return Array.from({ length: count }, (_, i) => create(i));
}

/** Times one function on inputs of several sizes. */
export async function compareSizes<T>(
  title: string,
  sizes: number[],
  create: (size: number) => T,
  call: (input: T) => unknown,
): Promise<void> {
  const candidates = sizes
    .map((size) => [size, create(size)] as const)
    .map(([size, input]) => [`n=${size}`, () => call(input)]);
  await compare(title, [0], Object.fromEntries(candidates));
}
