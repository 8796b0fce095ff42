// Large projects, as their files. In each, some operation throws an error that it does not list.
import { createRandom } from "./generate.ts";

const PER_FILE = 25;
const CODES = Array.from({ length: 20 }, (_, i) => `CODE_${i}`);
const CONTRACT = `import { defineErrors } from "wirefault";
export const Api = defineErrors({ ${CODES.map((code) => `${code}: { message: "No." }`).join(", ")} });
export interface Row { id: string; total: number; tags: string[] }
export interface Store { load(id: string): Promise<Row | undefined> }
export class MemoryStore implements Store {
  readonly rows = new Map<string, Row>();
  async load(id: string) { return this.rows.get(id); }
}
export async function retry<T>(work: () => Promise<T>): Promise<T> {
  try { return await work(); } catch { return work(); }
}`;

/** Spreads functions over files. `write` gives one function, and calls `use` for each one that it needs. */
function spread(
  size: number,
  write: (i: number, use: (other: number) => string) => string,
): Record<string, string> {
  const files: Record<string, string> = { "contract.ts": CONTRACT };
  for (let file = 0; file * PER_FILE < size; file++) {
    const lines = new Set([
      'import { isErrorOf, operation, pickErrors } from "wirefault";',
      'import { Api, retry, type Store } from "./contract.js";',
    ]);
    const use = (other: number) => {
      const home = Math.floor(other / PER_FILE);
      if (home !== file) lines.add(`import { f${other} } from "./part${home}.js";`);
      return `f${other}`;
    };
    const functions = Array.from({ length: PER_FILE }, (_, i) => write(file * PER_FILE + i, use));
    files[`part${file}.ts`] = [...lines, ...functions].join("\n");
  }
  return files;
}

/** Async functions that load a row and call two others, and an operation for every tenth. Each function is reached. */
export function generateService(size: number, isCycle: boolean): Record<string, string> {
  const random = createRandom(size);
  return spread(size, (i, use) => {
    const call = (other: number) =>
      isCycle || other < size ? `${use(other % size)}(store, row.id)` : "Promise.resolve(0)";
    const [near, far] = [call(isCycle || i % 10 < 9 ? i + 1 : size), call(i + 1 + random(size))];
    const work = [
      `return total + (await ${near}) + (await ${far});`,
      `const [a, b] = await Promise.all([${near}, ${far}]);\n  return total + a + b;`,
      `await retry(() => ${far});\n  return ${near};`,
      `try { await ${far}; } catch (error) { if (!isErrorOf(Api, error) || error.code !== "CODE_1") throw error; }\n  return ${near};`,
    ][random(4)];
    return `export async function f${i}(store: Store, id: string): Promise<number> {
  const row = await store.load(id.trim());
  if (!row) throw Api.${CODES[random(CODES.length)]}();
  const total = row.tags.filter((tag) => tag.startsWith("x")).length + Math.round(row.total);
  ${work}
}${
      i % 10
        ? ""
        : `\nexport const route${i} = operation(pickErrors(Api, ${CODES.slice(1)
            .map((code) => `"${code}"`)
            .join()}), (store: Store) => f${i}(store, "1"));`
    }`;
  });
}

/** Each function returns the promise of the next, and the last one throws. */
export function generateChain(size: number): Record<string, string> {
  return spread(
    size,
    (
      i,
      use,
    ) => `export ${i % 2 ? "async " : ""}function f${i}(id: string): Promise<number> { ${i + 1 < size ? `return ${use(i + 1)}(id);` : "throw Api.CODE_0();"} }
${i ? "" : "export const route = operation(pickErrors(Api), f0);"}`,
  );
}

/** Services whose methods call each other through callbacks and one shared helper. Each throws only its own code. */
export function generateRecursiveServices(count: number): Record<string, string> {
  const files: Record<string, string> = {
    "shared.ts": `export interface Options { db: object; hook?: () => Promise<void> }
export async function transaction<T>(db: object, run: (db: object) => Promise<T>): Promise<T> {
  try { return await run(db); } catch { return await run(db); }
}
export class Items {
  async create(options: Options): Promise<void> {
    return transaction(options.db, async (db) => { await options.hook?.(); await this.update({ ...options, db }); });
  }
  async update(options: Options): Promise<void> { return transaction(options.db, (db) => this.create({ ...options, db })); }
}`,
  };
  for (let i = 0; i < count; i++)
    files[`service${i}.ts`] = `import { defineErrors, operation, pickErrors } from "wirefault";
import { Items, type Options, transaction } from "./shared.js";
const Api = defineErrors({ CODE_${i}: { message: "No." } });
class Service extends Items {
  override async create(options: Options): Promise<void> {
    return transaction(options.db, async (db) => {
      await super.create({ ...options, db, hook: () => new Service().update(options) });
      await new Service().create(options);
    });
  }
  override async update(options: Options): Promise<void> {
    if (Math.random()) throw Api.CODE_${i}();
    return transaction(options.db, async (db) => { await new Service().create(options); await super.update({ ...options, db }); });
  }
}
export const save${i} = operation(pickErrors(Api), (db: object) => new Service().create({ db }));`;
  return files;
}
