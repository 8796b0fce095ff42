// The compiler belongs to the checked project, so it is loaded at run time and only its types are imported.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type * as Ast from "typescript/ast";
import type * as Sync from "typescript/sync";
import { UsageError } from "../usage-error.ts";

export type Compiler = typeof Ast & typeof Sync;

/** npx puts the package in its own cache, so the project's `tsc` is left alone. */
const NPX_HINT = 'Run "npx -p typescript@7.1 wirefault check", which leaves your own tsc alone.';

/**
 * Loads the package `name` as the project of `configFile` resolves it. If that is too old, loads the TypeScript whose
 * `tsc` is on `searchPath`.
 */
export async function loadCompiler(
  name: string | undefined,
  configFile: string,
  searchPath: readonly string[],
): Promise<Compiler> {
  const packageName = name ?? "typescript";
  const candidates = [configFile, ...(name ? [] : searchPath)].map((from) => findPackage(packageName, from));
  const usable = candidates.find((candidate) => candidate && isSupported(candidate.version));
  if (!usable) {
    const version = candidates[0]?.version;
    throw new UsageError(
      version
        ? `TypeScript 7.1 or later is needed, and "${packageName}" is ${version}. ${NPX_HINT}`
        : `the project has no TypeScript under the name "${packageName}". ${NPX_HINT}`,
    );
  }
  const load = (entry: string): Promise<object> =>
    import(pathToFileURL(usable.resolve(`${packageName}/${entry}`)).href);
  const [ast, sync] = await Promise.all([load("ast"), load("sync")]);
  return { ...ast, ...sync } as Compiler;
}

function findPackage(
  name: string,
  from: string,
): { version: string; resolve(request: string): string } | undefined {
  const require = createRequire(from);
  try {
    const manifest = require(`${name}/package.json`) as { name: string; version: string };
    return manifest.name.includes("typescript")
      ? { version: manifest.version, resolve: require.resolve }
      : undefined;
  } catch {
    return undefined;
  }
}

function isSupported(version: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 7 || (major === 7 && minor >= 1);
}
