#!/usr/bin/env node
import { delimiter, isAbsolute } from "node:path";
import { parseArgs } from "node:util";
import { escapeLogText } from "../../error-handler/escape-log-text.ts";
import { loadCompiler } from "../compiler/load-compiler.ts";
import { getDisplayPath } from "../compiler/read-project.ts";
import { resolveConfig, Workspace } from "../compiler/workspace.ts";
import { checkWorkspace } from "../routes/check-workspace.ts";
import { UsageError } from "../usage-error.ts";
import type { Result } from "../routes/report.ts";
import { applyEdits } from "./fix.ts";
import { formatEditedFile, formatGithub, formatJson, formatText, getProblems } from "./print.ts";
import { watchWorkspace } from "./watch.ts";
import { runWithProgress } from "./progress.ts";

const HELP = `Usage: wirefault check [options]

Finds the errors that a route or an operation can throw and that its contract does not list.

  -p, --project PATH   the tsconfig, or its directory (default: tsconfig.json)
      --fix            write the codes of each declaration, and of each pickErrors inside operation
      --watch          check again after each edit
      --format NAME    text (the default), or github for workflow annotations
      --list           show what each operation can throw, its unused codes, and its unresolved calls
      --json           print all of that as JSON
      --strict         also fail for an unresolved call, and for a route with no declaration
      --compiler NAME  the package that holds TypeScript 7.1 or later (default: typescript)
  -h, --help           show this text

It exits with 0 if there is no finding, 1 if there is one, and 2 if it cannot run.`;

const MAX_FIX_PASSES = 50;

const OPTIONS = {
  project: { type: "string", short: "p", default: "tsconfig.json" },
  compiler: { type: "string" },
  format: { type: "string", default: "text" },
  fix: { type: "boolean" },
  watch: { type: "boolean" },
  list: { type: "boolean" },
  json: { type: "boolean" },
  strict: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

function readArguments(): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (thrown) {
    const [sentence] = (thrown as Error).message.split(/\.\s|\.$/);
    throw new UsageError(`${sentence}. See "wirefault check --help".`);
  }
}

async function runCommand(): Promise<number> {
  const { values, positionals } = readArguments();
  const [command, extra] = positionals;
  if (values.help) {
    console.log(HELP);
    return 0;
  }
  if (command !== "check")
    throw new UsageError(
      `${command ? `"${command}" is not a command` : "a command is missing"}. Run "wirefault check".`,
    );
  if (extra) throw new UsageError(`"${extra}" is not expected. Name the project's tsconfig with -p.`);

  if (values.format !== "text" && values.format !== "github")
    throw new UsageError(`--format must be "text" or "github", received "${values.format}".`);
  if (values.json && values.format !== "text")
    throw new UsageError(`--json cannot be combined with --format ${values.format}.`);

  const config = resolveConfig(values.project);
  // npx puts the `.bin` directory of each package that it installs on the PATH.
  const binDirectories = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((directory) => isAbsolute(directory) && directory.endsWith(".bin"));
  using workspace = new Workspace(await loadCompiler(values.compiler, config, binDirectories), config);
  const check = (): Result => runWithProgress((onProgress) => checkWorkspace(workspace, onProgress));

  function checkAndPrint(): number {
    let result = check();
    const warnings = new Set<string>();
    const editedPaths = new Set<string>();
    // The parser may skip a `throw` after a syntax error, and its code would then be removed.
    const invalidPath = values.fix && workspace.findSyntaxError();
    if (invalidPath)
      warnings.add(`--fix edited nothing, because ${getDisplayPath(invalidPath)} has a syntax error.`);
    // An operation throws what its list has, so one edit may call for another.
    for (let pass = 0; values.fix && !invalidPath && pass < MAX_FIX_PASSES; pass++) {
      const paths = applyEdits(result, (warning) => warnings.add(warning));
      if (paths.length === 0) break;
      for (const path of paths) editedPaths.add(path);
      workspace.update(paths);
      result = check();
    }
    for (const warning of warnings) console.error("wirefault:", escapeLogText(warning, Infinity));
    if (result.reports.length === 0)
      throw new UsageError(
        `${values.project} has no call of wirefault's operation(contract, fn) or declareErrors. Check its "include", and that wirefault is installed.`,
      );
    if (!values.json && values.format === "text")
      for (const path of editedPaths) console.log(formatEditedFile(path));
    console.log(
      (values.json ? formatJson : values.format === "github" ? formatGithub : formatText)(result, values),
    );
    return getProblems(result, values).length > 0 ? 1 : 0;
  }

  if (!values.watch) return checkAndPrint();
  return await watchWorkspace(workspace, () => {
    console.log("wirefault: checking");
    try {
      checkAndPrint();
    } catch (thrown) {
      // The next edit may correct it.
      if (!(thrown instanceof UsageError)) throw thrown;
      console.log("wirefault:", thrown.message);
    }
    console.log("wirefault: watching for changes");
  });
}

try {
  process.exitCode = await runCommand();
} catch (thrown) {
  // A crash must not exit with 1, which means a finding.
  process.exitCode = 2;
  console.error("wirefault:", thrown instanceof UsageError ? thrown.message : thrown);
}
