// Finds the package that a declaration file belongs to.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { memoize } from "../memoize.ts";
import type { SymbolFacts } from "./facts.ts";

type Manifest = { readonly name: string } & Readonly<Record<string, unknown>>;

export type PackageFinder = (file: string) => Pick<SymbolFacts, "origin" | "packageName">;

export function isSourceFile(path: string): boolean {
  return !/\/node_modules\/|\.d\.(?:[^./]+\.)?[cm]?ts$|\.json$/.test(path);
}

/** @param configFiles The checked projects, whose own declaration files may hide a `throw`. */
export function createPackageFinder(configFiles: readonly string[]): PackageFinder {
  // A package.json without a name only sets the module format of its directory.
  const findManifest: (directory: string) => Manifest | undefined = memoize((directory) => {
    const manifest = readManifest(directory);
    return manifest?.name
      ? manifest
      : dirname(directory) === directory
        ? undefined
        : findManifest(dirname(directory));
  });
  const checked = new Set(configFiles.map((file) => findManifest(dirname(file))));

  return memoize((file) => {
    if (isSourceFile(file)) return { origin: "project", packageName: "" };
    const manifest = findManifest(dirname(file));
    const packageName = manifest?.name.replace("@types/", "") ?? "";
    if (/\/lib\.[^/]*d\.ts$/.test(file) && (packageName || "typescript").includes("typescript"))
      return { origin: "standard", packageName: "" };
    if (packageName === "wirefault") return { origin: "wirefault", packageName };
    // A package of the same workspace is linked, so its files are not inside node_modules.
    const isForeign = file.includes("/node_modules/") || (manifest && !checked.has(manifest));
    return {
      origin: isForeign && !(manifest && dependsOnWirefault(manifest)) ? "package" : "hidden",
      packageName,
    };
  });
}

function readManifest(directory: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(join(directory, "package.json"), "utf8")) as Manifest;
  } catch {
    return undefined;
  }
}

function dependsOnWirefault(manifest: Manifest): boolean {
  return ["dependencies", "peerDependencies", "optionalDependencies", "devDependencies"]
    .flatMap((field) => Object.entries(Object(manifest[field]) as object))
    .some(([name, range]) => name === "wirefault" || /^npm:wirefault(?:@|$)/.test(String(range)));
}
