// `--watch`: runs a check after each change to the project's directories.
import { type FSWatcher, readdirSync, statSync, watch } from "node:fs";
import { basename, join, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import { tryOrUndefined } from "../../core/try-or-undefined.ts";
import type { Workspace } from "../compiler/workspace.ts";

/** An editor may save in several steps. */
const DEBOUNCE_MS = 20;
/** Other JSON files are ignored, because one may be this command's redirected output. */
const POSSIBLE_INPUT = /\.[cm]?[jt]sx?$|^(?:package|tsconfig.*)\.json$/;

/** Calls `check` at once and after each change, and never returns. */
export async function watchWorkspace(workspace: Workspace, check: () => void): Promise<never> {
  const watchers = new Map<string, FSWatcher>();
  const changedPaths = new Set<string>();
  let nextChange = Promise.withResolvers<void>();

  function watchDirectory(directory: string, isRecursive: boolean): void {
    if (watchers.has(directory)) return;
    try {
      const watcher = watch(directory, (_, name) => {
        changedPaths.add(join(directory, name ?? ""));
        nextChange.resolve();
      });
      watchers.set(
        directory,
        watcher.on("error", () => {}),
      );
      for (const entry of isRecursive ? readdirSync(directory, { withFileTypes: true }) : [])
        if (entry.isDirectory() && isWatched(entry.name)) watchDirectory(join(directory, entry.name), true);
    } catch (thrown) {
      // A changed path may be a file, or may be gone already.
      if (!["ENOENT", "ENOTDIR"].includes((thrown as NodeJS.ErrnoException).code ?? "")) throw thrown;
    }
  }

  const watchProject = (): void => {
    for (const [directory, isRecursive] of workspace.getDirectories()) watchDirectory(directory, isRecursive);
  };
  for (watchProject(); ;) {
    check();
    watchProject();
    const inputs = workspace.getInputs();
    for (let isRelevant = false; !isRelevant;) {
      await nextChange.promise;
      await setTimeout(DEBOUNCE_MS);
      nextChange = Promise.withResolvers();
      const paths = [...changedPaths].filter((path) => inputs.has(path) || isWatched(basename(path)));
      changedPaths.clear();
      // A directory that was replaced needs a new watcher.
      const directories = paths.filter(
        (path) => watchers.has(path) || tryOrUndefined(() => statSync(path).isDirectory()),
      );
      for (const [directory, watcher] of watchers) {
        if (!directories.some((path) => directory === path || directory.startsWith(path + sep))) continue;
        watcher.close();
        watchers.delete(directory);
      }
      for (const directory of directories) watchDirectory(directory, true);
      const files = paths.filter((path) => inputs.has(path) || POSSIBLE_INPUT.test(basename(path)));
      isRelevant = files.length + directories.length > 0;
      if (isRelevant) workspace.update(directories.length > 0 ? undefined : files);
    }
  }
}

function isWatched(name: string): boolean {
  return name !== "node_modules" && !name.startsWith(".");
}
