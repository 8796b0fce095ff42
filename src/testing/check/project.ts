// Makes a project outside the checkout, with the built package installed in it, and runs the command there.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../compile.ts";

export const CLI = join(ROOT, "dist/check/cli.js");

const LINKED = [
  "typescript",
  "typescript-5",
  "valibot",
  "zod",
  "hono",
  "@types",
  "@trpc",
  "@connectrpc",
  "@bufbuild",
  "@standard-schema",
  "ts-pattern",
  "fastify",
  "express",
  "cors",
  "multer",
  "@hono",
  "@koa",
  "koa",
  "@valibot",
  "neverthrow",
  "pino",
  "rxjs",
  "is-network-error",
];

export const OPTIONS = {
  strict: true,
  target: "es2022",
  module: "nodenext",
  lib: ["esnext"],
  types: [],
  skipLibCheck: true,
};

export interface Checked {
  name: string;
  file: string;
  line: number;
  canThrow: string[];
  undeclared: string[];
  unused: string[];
  unfollowed: { file: string; line: number; column: number; reason: string }[];
  findings: { code: string | null; path: { file: string; line: number; column: number }[] }[];
}

export class Project {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "wirefault-check-")));

  /** A file that is not given as text is written as JSON. */
  constructor(files: Record<string, string | object>) {
    this.write({
      "package.json": { name: "service", type: "module" },
      "tsconfig.json": { compilerOptions: OPTIONS },
      ...files,
    });
    this.install("wirefault");
    for (const name of LINKED) this.link(name, join(ROOT, "node_modules", name));
  }

  write(files: Record<string, string | object>): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.dir, name)), { recursive: true });
      writeFileSync(join(this.dir, name), typeof content === "string" ? content : JSON.stringify(content));
    }
  }

  /** Installs a copy of wirefault under a name. */
  install(name: string): void {
    for (const part of ["package.json", "dist"])
      cpSync(join(ROOT, part), join(this.dir, "node_modules", name, part), { recursive: true });
  }

  read(name: string): string {
    return readFileSync(join(this.dir, name), "utf8");
  }

  link(name: string, target: string): void {
    symlinkSync(target, join(this.dir, "node_modules", name), "junction");
  }

  node(...args: string[]) {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: this.dir,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { status, stdout, stderr };
  }

  check(...args: string[]) {
    return this.node(CLI, "check", ...args);
  }

  tsc(...args: string[]) {
    return this.node(join(ROOT, "node_modules/typescript/bin/tsc"), ...args);
  }

  operations(...args: string[]): Checked[] {
    const { stdout, stderr } = this.check("--json", ...args);
    if (stderr) throw new Error(stderr);
    return JSON.parse(stdout).operations;
  }

  remove(): void {
    rmSync(this.dir, { recursive: true });
  }
}
