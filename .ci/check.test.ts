// The command as users install it: from the tarball, in a project that has an older compiler.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  devDependencies,
  getPinnedSpecifier,
  useTarball,
  createProject,
  tarball,
} from "../src/testing/install.ts";

let projectDirectory: string;
// `npm run` puts this checkout's own TypeScript on the PATH, where the command would find it.
const PATH = process.env["PATH"]!.split(delimiter)
  .filter((directory) => !directory.endsWith(".bin"))
  .join(delimiter);
const runNpx = (...args: string[]) =>
  spawnSync("npx", args, { cwd: projectDirectory, encoding: "utf8", env: { ...process.env, PATH } });
const runCheck = (...args: string[]) =>
  runNpx("--yes", "-p", `typescript@${devDependencies.typescript}`, "wirefault", "check", ...args);

useTarball();
beforeAll(() => {
  projectDirectory = createProject(
    "check",
    tarball,
    `typescript@${devDependencies["typescript-5"]}`,
    getPinnedSpecifier("hono"),
    "valibot",
  );
  cpSync(join(projectDirectory, "node_modules/wirefault/docs/examples/check"), projectDirectory, {
    recursive: true,
  });
  const file = join(projectDirectory, "server.ts");
  writeFileSync(file, readFileSync(file, "utf8").replace(', "SOLD_OUT"', ""));
});

test("an older compiler is rejected, and the command in the message leaves the project's tsc alone", () => {
  expect(runNpx("--no", "--", "wirefault", "check")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("npx -p typescript@7.1 wirefault check"),
  });
  expect(runCheck().status).toBe(1);
  expect(runNpx("--no", "--", "tsc", "--version").stdout).toContain("5.9");
});

test("the example's undeclared error is found, and the command passes once --fix lists the error", () => {
  expect(runCheck()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("POST /orders/:count can throw SOLD_OUT"),
  });
  expect(runCheck("--fix", "--strict")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Edited server.ts."),
  });
});
