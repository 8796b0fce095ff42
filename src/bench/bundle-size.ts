import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

export const VALUE_CONSTRUCTORS_SOURCE = `export { errorCode, publicMessage, closeReason, closeCode } from "wirefault";`;

export const CLIENT_SOURCE = `export { defineErrors, decodeError, matchError } from "wirefault";`;
export const DESCRIBED_CLIENT_SOURCE = `export { contractFrom, decodeError, matchError } from "wirefault";`;
export const DEADLINE_SOURCE = `export { deadline } from "wirefault";`;

/** Returns the minified bundle of the module `contents` and its imports. */
export function bundleModule(contents: string): string {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    minify: true,
    format: "esm",
    external: ["node:*"],
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}

/** Returns the gzipped size of the bundle of `contents`, in bytes. */
export function getBundleSize(contents: string): number {
  return gzipSync(bundleModule(contents), { level: 9 }).length;
}
