// Writes ES modules to `dist/` and CommonJS to `dist/cjs/`. The code is bundled into a few chunks, which load
// much faster than a hundred files. Each source file keeps its own declaration file.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const { exports } = JSON.parse(readFileSync("package.json", "utf8")) as { exports: Record<string, unknown> };
const entryPoints = Object.fromEntries(
  Object.keys(exports)
    .filter((path) => !path.endsWith(".json"))
    .map((path) => [`${path}/index`.slice(2), `src${path.slice(1)}/index.ts`]),
);

/** This package has no CommonJS build, so ours inlines it and ships its licence. */
const ESM_ONLY = "is-network-error";

/** These files load a large package, which only some entry points need. */
const UNSHARED = /rpc_pb|encode-details|openapi/;

async function writeBundle(format: "esm" | "cjs", dir: string, input: Record<string, string>): Promise<void> {
  await build({
    input,
    external: (id) => /^[@\w]/.test(id) && !/^src\/|^\w:/.test(id) && (format === "esm" || id !== ESM_ONLY),
    platform: "neutral",
    output: {
      format,
      dir,
      chunkFileNames: "chunks/[name].js",
      codeSplitting: { groups: [{ name: "shared", minShareCount: 2, test: (id) => !UNSHARED.test(id) }] },
      minifyInternalExports: false,
      comments: { jsdoc: false },
    },
  });
}

rmSync("dist", { recursive: true, force: true });
const tscArgs = ["node_modules/typescript/bin/tsc", "-p", "src/tsconfig.build.json"];
execFileSync(process.execPath, [...tscArgs, "--outDir", "dist/cjs"], { stdio: "inherit" });
cpSync("dist/cjs", "dist", { recursive: true });
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs", "sideEffects": false }\n');
cpSync(`node_modules/${ESM_ONLY}/license`, `dist/cjs/${ESM_ONLY}.LICENSE`);
await writeBundle("esm", "dist", entryPoints);
await writeBundle("cjs", "dist/cjs", entryPoints);
// The CLI is bundled separately, so that it shares no chunk with the library. It ships no declarations.
await writeBundle("esm", "dist", { "check/cli": "src/check/cli/main.ts" });
