// `--fix`: edits the codes of each list, and no other byte.
import { randomUUID } from "node:crypto";
import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { getDisplayPath } from "../compiler/read-project.ts";
import type { ListEdit, Result } from "../routes/report.ts";
import { applyReplacements, getReplacements, type Replacement } from "./edit-list.ts";

const BYTE_ORDER_MARK = "\ufeff";

/** Writes the edits of `result`, and returns the paths that changed. `warn` receives each file that is left alone. */
export function applyEdits({ edits: allEdits, configs }: Result, warn: (message: string) => void): string[] {
  const roots = configs.map((config) => realpathSync(dirname(config)) + sep);
  const editsByFile = Map.groupBy(allEdits, ({ file }) => file);
  return [...editsByFile].flatMap(([file, edits]) => {
    const replacements = [...Map.groupBy(edits, ({ ranges }) => ranges[0]?.start).values()].flatMap(
      getReplacements,
    );
    if (replacements.length === 0) return [];
    const skipReason = writeReplacements(file, (edits[0] as ListEdit).text, replacements, roots);
    if (skipReason) warn(`${getDisplayPath(file)} was not edited, because ${skipReason}.`);
    return skipReason ? [] : file;
  });
}

/** Returns the reason if `file` must not be written. */
function writeReplacements(
  file: string,
  text: string,
  replacements: Replacement[],
  roots: readonly string[],
): string | undefined {
  const target = realpathSync(file);
  if (!roots.some((root) => target.startsWith(root))) return "it is outside the project's directory";
  // The compiler's text has no byte order mark.
  const bytes = readFileSync(target);
  const prefix = ["", BYTE_ORDER_MARK].find((each) => bytes.equals(Buffer.from(each + text)));
  if (prefix === undefined) return "it changed during the run, or is not UTF-8";
  const temporary = `${target}.${randomUUID()}.tmp`;
  try {
    writeFileSync(temporary, prefix + applyReplacements(text, replacements), { flag: "wx" });
    chmodSync(temporary, statSync(target).mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
  return undefined;
}
