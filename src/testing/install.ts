// Projects outside the checkout that install the package from its tarball, as users do.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { ROOT } from "./compile.ts";

export const tempDirectory = mkdtempSync(join(tmpdir(), "wirefault-"));
export const { version, devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
export const tarball = join(tempDirectory, `wirefault-${version}.tgz`);
export const getPinnedSpecifier = (name: string) => `${name}@${devDependencies[name]}`;
export const runProgram = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

export function createProject(name: string, ...packages: string[]) {
  const directory = join(tempDirectory, name);
  mkdirSync(directory);
  writeFileSync(join(directory, "package.json"), '{ "private": true }');
  runProgram(directory, "npm", "install", "--no-audit", "--no-fund", ...packages);
  return directory;
}

/** Packs the existing build. It does not build again, because other test files are reading `dist/`. */
export function useTarball() {
  beforeAll(
    () => void runProgram(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", tempDirectory),
  );
  afterAll(() => rmSync(tempDirectory, { recursive: true }));
}
