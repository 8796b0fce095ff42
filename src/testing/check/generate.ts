// Writes random programs out of the constructs that the command follows, nested in one another.
// Every branch calls `pick`, so that `RUNNER` can take each path in turn and record what really escapes.

const CODES = ["A", "B", "C", "D", "E", "F", "G", "H"];

/** Where the code that is being written will stand. */
interface Scope {
  readonly isAsync: boolean;
  readonly depth: number;
}

export function createRandom(seed: number): (count: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

const SHARED = `import { defineErrors, isPublicError } from "wirefault";
const entries = { ${CODES.map((code) => `${code}: { message: "${code}." }`).join(", ")} } as const;
export const Shop = defineErrors(entries, { domain: "shop" });
export const Bank = defineErrors(entries, { domain: "bank" });
export const path = { taken: [] as number[], widths: [] as number[] };
export function pick(width: number): number {
  return path.taken[path.widths.push(width) - 1] ?? 0;
}
export function fail(error: unknown): never { throw error; }
export function hasCode(error: unknown, code: string): boolean {
  if (!isPublicError(error)) return false;
  return error.code === code;
}
export function apply<T>(work: () => T): T { return work(); }
export async function withTransaction<T>(work: () => T | Promise<T>): Promise<T> {
  try { return await work(); } catch (error) { throw error; }
}
export async function retry<T>(work: () => Promise<T>): Promise<T> {
  try { return await withTransaction(work); } catch (error) { if (pick(2)) return work(); throw error; }
}
export function traced<This, Result>(method: (this: This) => Result, _context: unknown) {
  return function (this: This): Result { return method.call(this); };
}
export function logged<T>(work: () => T): () => T { return () => apply(work); }
`;

const IMPORTS = `import { ActionError, GuardRejection, isErrorOf, isPublicError, operation, pickErrors } from "wirefault";
import { apply, Bank, fail, hasCode, logged, pick, retry, Shop, traced, withTransaction } from "./shared.js";`;

/** Prints, for each operation, the codes that escaped from it and those that `operation` masked. */
export const RUNNER = `import { isPublicError } from "wirefault";
import * as operations from "./out/index.js";
import { path } from "./out/shared.js";
process.on("unhandledRejection", () => {});
const truth = {};
for (const [name, run] of Object.entries(operations).filter(([, each]) => each.contract)) {
  const [canThrow, undeclared] = [new Set(), new Set()];
  let paths = 0;
  for (path.taken = []; path.taken; paths++) {
    path.widths = [];
    try {
      await run();
    } catch (error) {
      if (error instanceof TypeError || error instanceof ReferenceError) throw error;
      const masked = isPublicError(error) && isPublicError(error.source()) && error.source();
      if (masked) undeclared.add(masked.code);
      if (isPublicError(error)) canThrow.add((masked || error).code);
    }
    // Work that was left running may still pick, and must not do so on the next path.
    await new Promise(setImmediate);
    const taken = path.widths.map((_, i) => path.taken[i] ?? 0);
    while (taken.length > 0 && ++taken[taken.length - 1] === path.widths[taken.length - 1]) taken.pop();
    path.taken = taken.length > 0 ? taken : undefined;
  }
  truth[name] = { canThrow: [...canThrow], undeclared: [...undeclared], paths };
}
console.log(JSON.stringify(truth));`;

/** A project of `count` operations, as its files. */
export function generateProgram(seed: number, count: number): Record<string, string> {
  const random = createRandom(seed);
  const oneOf = <T>(items: readonly T[]): T => items[random(items.length)]!;
  const modules: Record<string, string[]> = {};
  let here: string[] = [];
  let names = 0;

  const code = () => oneOf(CODES);
  const contract = () =>
    `pickErrors(Shop, ${[...new Set([code(), code(), code()])].map((each) => `"${each}"`).join(", ")})`;
  const error = () =>
    oneOf([
      ...Array<string>(7).fill(`Shop.${code()}()`),
      `Shop.${code()}.withMessage("No.")`,
      `Bank.${code()}()`,
      `ActionError.rejected("${code()}", "No.")`,
      `GuardRejection.error(Shop.${code()}())`,
      `new RangeError()`,
    ]);
  const leaf = () =>
    oneOf([
      `if (pick(2)) throw ${error()};`,
      `if (pick(2)) fail(${error()});`,
      `{ const made = ${error()}; if (pick(2)) throw made; }`,
    ]);

  function declare(write: (name: string) => string): string {
    const name = `n${names++}`;
    const module = here;
    module.push(write(name));
    return name;
  }

  /** Declares a function in another file, and imports it through a file that exports it again. */
  function elsewhere(write: (name: string) => string): string {
    const outer = here;
    const file = `part${names++}`;
    here = modules[`${file}.ts`] = [IMPORTS];
    const name = declare(write);
    here = outer;
    modules[`${file}-index.ts`] = [
      oneOf([
        `export { ${name} as renamed } from "./${file}.js";`,
        `import * as all from "./${file}.js"; export const renamed = all.${name};`,
      ]),
    ];
    here.unshift(`import { renamed as ${name} } from "./${file}-index.js";`);
    return name;
  }

  /** A test of the caught value `e`, and the code that throws it again. */
  function handler(scope: Scope): string {
    return oneOf([
      () => "",
      () => "throw e;",
      () => `if (!isErrorOf(${contract()}, e)) throw e;`,
      () => `if (isErrorOf(${contract()}, e)) return; throw e;`,
      () => `if (isPublicError(e) && (e.code === "${code()}" || e.code === "${code()}")) return; fail(e);`,
      () => `if (isPublicError(e) && e.code !== "${code()}") throw e;`,
      () =>
        `if (isErrorOf(Shop, e)) switch (e.code) { case "A": case "${oneOf(CODES.slice(1))}": return; } throw e;`,
      () => `if (!hasCode(e, "${code()}")) throw e;`,
      () => `if (pick(2)) throw e; ${statement(scope)}`,
    ])();
  }

  /** An expression that runs new code. With `isAsync`, it gives a promise. */
  function call({ isAsync, depth }: Scope): string {
    const body = () => statement({ isAsync, depth });
    const [async, result] = isAsync ? ["async ", "Promise<void>"] : ["", "void"];
    const arrow = () => `${async}(): ${result} => { ${body()} }`;
    const method = (name: string) => `${async}${name}(): ${result} { ${body()} }`;
    const plain = (name: string) => `export ${async}function ${name}(): ${result} { ${body()} }`;
    const either = [
      () => `${declare(plain)}()`,
      () => `${elsewhere(plain)}()`,
      () => `${declare((name) => `const ${name} = ${arrow()};`)}()`,
      () => `${declare((name) => `const ${name} = logged(${arrow()});`)}()`,
      () => `apply(${oneOf([arrow, () => declare(plain)])()})`,
      () => `new ${declare((name) => `class ${name} { ${method("run")} }`)}().run()`,
      () => `${declare((name) => `class ${name} { static ${method("run")} }`)}.run()`,
      () =>
        `${declare((name) => `const ${name} = { ${method("a")}, b: ${arrow()} };`)}[pick(2) ? "a" : "b"]()`,
      () =>
        `${declare((name) => `${async}function ${name}(n: number): ${result} { if (n) return ${name}Back(n - 1); ${body()} }\nfunction ${name}Back(n: number): ${result} { return ${name}(n); }`)}(2)`,
      () =>
        `${declare(
          (name) => `interface I${name} { ${name}(): ${result} }
class C${name} implements I${name} { ${method(name)} }
const o${name} = { ${method(name)} };
class S${name} { constructor(private readonly part: I${name}) {} run() { return this.part.${name}(); } }
const ${name} = () => new S${name}(pick(2) ? new C${name}() : o${name});`,
        )}().run()`,
      () =>
        `${declare(
          (name) => `abstract class A${name} { abstract work(): ${result}; run() { return this.work(); } }
class B${name} extends A${name} { ${method("work")} }
class C${name} extends B${name} { ${method("work")} }
const ${name} = (): A${name} => (pick(2) ? new B${name}() : new C${name}());`,
        )}().run()`,
      // The sibling class never runs, so what it throws would be a false finding.
      () =>
        `new ${declare(
          (
            name,
          ) => `abstract class A${name} { abstract work(): ${result}; run() { return apply(() => this.work()); } }
class B${name} extends A${name} { work(): ${result} { throw ${error()}; } }
class ${name} extends A${name} { ${method("work")} }`,
        )}().run()`,
      () => `new ${declare((name) => `class ${name} { @traced ${method("run")} }`)}().run()`,
      () =>
        `new ${declare(
          (name) => `class B${name} { ${method("work")} run() { return this.work(); } }
class ${name} extends B${name} { override ${async}work(): ${result} { if (pick(2)) return super.work(); ${body()} } }`,
        )}().run()`,
      // Mutual recursion, through a callback and spread options.
      () =>
        `${declare(
          (name) => `type O${name} = { depth: number; hook: () => ${result} };
function ${name}(options: O${name}): ${result} { return apply(() => (options.depth ? ${name}Back({ ...options, depth: options.depth - 1 }) : options.hook())); }
function ${name}Back(options: O${name}): ${result} { return ${name}({ ...options, hook: () => options.hook() }); }`,
        )}({ depth: 2, hook: ${arrow()} })`,
      // This one throws each code of its contract, as the command assumes of every operation.
      () =>
        `${declare((name, own = code()) => `const ${name} = operation(pickErrors(Shop, "${own}"), ${async}() => { if (pick(2)) throw Shop.${own}(); });`)}()`,
    ];
    const inner = () => call({ isAsync: true, depth: depth - 1 });
    const promises = [
      () => `withTransaction(${arrow()})`,
      () => `retry(${arrow()})`,
      () => `Promise.all([${inner()}, ${inner()}]).then(() => {})`,
      () => `Promise.all([1].map(${arrow()})).then(() => {})`,
      () =>
        `${inner()}.then(() => { if (pick(2)) throw new RangeError(); }).catch(async (e: unknown) => { ${handler({ isAsync, depth: depth - 1 })} })`,
      () => `${inner()}.then(${arrow()})`,
      () => `${inner()}.finally(${arrow()})`,
      () => `(pick(2) ? Promise.reject<void>(${error()}) : ${inner()})`,
      () => `new Promise<void>((resolve, reject) => (pick(2) ? reject(${error()}) : resolve(${inner()})))`,
    ];
    return oneOf(isAsync && depth > 0 ? [...either, ...promises] : either)();
  }

  function statement({ isAsync, depth }: Scope): string {
    if (depth <= 0) return leaf();
    const scope = { isAsync, depth: depth - 1 };
    const sync = { isAsync: false, depth: depth - 1 };
    const either = [
      () => `${call(sync)};`,
      () => `${call(sync)};`,
      () => `${leaf()} ${statement(scope)}`,
      () => `if (pick(2)) { ${statement(scope)} } else { ${statement(scope)} }`,
      () =>
        `try { ${statement(scope)} if (pick(2)) throw new RangeError(); } catch (e) { ${handler(scope)} }`,
      () => `try { ${statement(scope)} } finally { ${leaf()} }`,
      () =>
        `{ let items; try { items = [1].values().map(() => { ${statement(sync)} }).take(1); } catch {} items?.toArray(); }`,
      () =>
        `{ using stack = new DisposableStack(); try { stack.defer(() => { ${statement(sync)} }); } catch {} }`,
      () => `[1].forEach(() => { ${statement(sync)} });`,
      () =>
        `new ${declare((name) => `class B${name} { constructor() { ${statement(sync)} } }\nclass ${name} extends B${name} { field = ${call({ ...sync, depth: 0 })}; }`)}();`,
      () =>
        `void new ${declare((name) => `class ${name} { get value(): void { ${statement(sync)} return; } }`)}().value;`,
      () => `for (const _ of ${declare((name) => `function* ${name}() { yield 1; ${statement(sync)} }`)}());`,
    ];
    const awaiting = [
      () => `await ${call(scope)};`,
      () => `await ${call(scope)};`,
      () => `await ${call(scope)};`,
      () =>
        `try { await ${call(scope)}; if (pick(2)) throw new RangeError(); } catch (e) { ${handler(scope)} }`,
      () => `if (pick(2)) try { return ${call(scope)}; } catch {}`,
      () =>
        `{ const later = ${call(scope)}; try { await later; } catch (e) { if (!isErrorOf(${contract()}, e)) throw e; } }`,
      () => `void ${call(scope)};`,
      () =>
        `{ await using stack = new AsyncDisposableStack(); stack.defer(async () => { ${statement(scope)} }); }`,
      () =>
        `for await (const _ of ${declare((name) => `async function* ${name}() { yield 1; ${statement(scope)} }`)}());`,
    ];
    return oneOf(isAsync ? [...either, ...awaiting, ...awaiting] : either)();
  }

  here = modules["index.ts"] = [IMPORTS];
  for (let i = 0; i < count; i++) {
    const isAsync = random(4) > 0;
    const body = statement({ isAsync, depth: 2 + random(3) });
    here.push(
      `export const operation${i} = operation(${contract()}, ${isAsync ? "async " : ""}() => { ${body} });`,
    );
  }
  return {
    "shared.ts": SHARED,
    ...Object.fromEntries(Object.entries(modules).map(([file, lines]) => [file, lines.join("\n")])),
  };
}
