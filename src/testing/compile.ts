// Runs a real compiler on source text, against the built declarations.
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const ALL_COMPILERS = ["5.9", "6", "7"] as const;
export type Compiler = (typeof ALL_COMPILERS)[number];

/** The compilers that the type tests run. `npm run test:older` selects 5.9 and 6. */
export const COMPILERS = (process.env["COMPILERS"] ?? "7").split(",") as Compiler[];

const PACKAGES = { "5.9": "typescript-5", "6": "typescript-6", "7": "typescript" };

export interface Diagnostic {
  file: string;
  line: number;
  text: string;
}

export interface CompileResult {
  diagnostics: Diagnostic[];
  instantiations: number;
  checkSeconds: number;
  totalSeconds: number;
}

/** Compiles the project in `directory`. TypeScript 7 has no compiler API, so every version is spawned. */
export async function runCompiler(
  compiler: Compiler,
  directory: string,
  config = "tsconfig.json",
): Promise<CompileResult> {
  const args = [join(ROOT, "node_modules", PACKAGES[compiler], "bin/tsc"), "-p", config];
  args.push("--pretty", "false", "--extendedDiagnostics", ...(compiler === "7" ? ["--singleThreaded"] : []));
  const output = await new Promise<string>((resolve) =>
    execFile(process.execPath, args, { cwd: directory, maxBuffer: 2 ** 28 }, (_, out, err) =>
      resolve(out + err),
    ),
  );
  const readMetric = (name: string) => {
    const match = new RegExp(`^${name}:\\s+([\\d.]+)`, "m").exec(output);
    if (!match) throw new Error(`TypeScript ${compiler} did not finish:\n${output.slice(0, 2000)}`);
    return Number(match[1]);
  };
  const errors = output.matchAll(/^(?:([^\n(]+)\((\d+),\d+\): )?error TS\d+: ([^\n]*(?:\n {2}[^\n]*)*)/gm);
  return {
    diagnostics: [...errors].map(([, file = "", line = "0", text = ""]) => ({
      file,
      line: Number(line),
      text,
    })),
    instantiations: readMetric("Instantiations"),
    checkSeconds: readMetric("Check time"),
    totalSeconds: readMetric("Total time"),
  };
}

/** Compiles one source text, or several by file name, inside this package, where "wirefault" resolves to `dist`. */
export async function compile(
  compiler: Compiler,
  source: string | Record<string, string>,
  options: object = {},
): Promise<CompileResult> {
  await mkdir(join(ROOT, ".scratch"), { recursive: true });
  const directory = await mkdtemp(join(ROOT, ".scratch", "compile-"));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    allowImportingTsExtensions: true,
    target: "es2024",
    lib: ["es2024", "dom", "dom.iterable"],
    types: [],
    ...options,
  };
  const files = { ...(typeof source === "string" ? { "main.ts": source } : source) };
  files["tsconfig.json"] = JSON.stringify({ compilerOptions });
  try {
    for (const [name, text] of Object.entries(files)) {
      await mkdir(join(directory, name, ".."), { recursive: true });
      await writeFile(join(directory, name), text);
    }
    return await runCompiler(compiler, directory);
  } finally {
    await rm(directory, { recursive: true });
  }
}

/** Returns `text` as a string literal, escaping the characters that the compiler treats as line breaks. */
export function toStringLiteral(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
