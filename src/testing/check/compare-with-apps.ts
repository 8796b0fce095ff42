import { expect } from "vitest";
import { APP_RUNNER, generateApp } from "./generate-apps.ts";
import { OPTIONS, Project } from "./project.ts";

export const APP_CONFIG = {
  compilerOptions: { ...OPTIONS, types: ["node"], noEmit: true, allowImportingTsExtensions: true },
};

/** Fixes a generated app, requests every path in every way, and compares each route's list with what it sent. */
export function expectListsToMatchResponses(...args: Parameters<typeof generateApp>): void {
  const project = new Project({ ...generateApp(...args), "run.js": APP_RUNNER, "tsconfig.json": APP_CONFIG });
  try {
    expect(project.check("--fix", "--strict")).toEqual({
      status: 0,
      stdout: `Edited app.ts.\n0 of ${args[2]} operations can throw an error that it does not list.\n`,
      stderr: "",
    });
    const { stdout, stderr } = project.node("run.js");
    expect(stderr).toBe("");
    const { sent, masked } = JSON.parse(stdout);
    const source = project.read("app.ts");
    const getListedCodes = (name: string) => {
      const list = new RegExp(`${name}\\b.*?declare\\w+\\((.*?)\\)`).exec(source)![1]!;
      return [...(list.match(/(?<=")\w+(?=")/g) ?? []), "LIMITED"].sort();
    };
    expect(masked).toEqual([]);
    expect(Object.keys(sent)).toHaveLength(args[2]);
    expect(Object.fromEntries(Object.keys(sent).map((name) => [name, getListedCodes(name)]))).toEqual(sent);
  } finally {
    project.remove();
  }
}
