// Computes the text edits that turn one list of codes into another.
import type { ListEdit } from "../routes/report.ts";

export type Replacement = readonly [start: number, end: number, text: string];
type Range = ListEdit["ranges"][number];

/** What may follow an argument that is alone on its line: a comma, whitespace and a comment. */
const LINE_END = /^(,?)([ \t]*)(\/\/.*)?(?=\r?\n(?!\s*,))/;

/** @param edits One for each route that shares the list, which gets the union of their codes. */
export function getReplacements(edits: readonly ListEdit[]): Replacement[] {
  const { text, ranges, codes } = edits[0] as ListEdit;
  const last = ranges.at(-1) as Range;
  const removed = ranges
    .slice(1)
    .filter((_, i) => edits.every((edit) => edit.removed.includes(codes[i] as string)));
  const quote =
    (ranges.length > 1 ? /["'`]/.exec(text.slice(last.start))?.[0] : /\bfrom (["'])/.exec(text)?.[1]) ?? '"';
  const added = [...new Set(edits.flatMap((edit) => edit.added))].sort().map((code) => quote + code + quote);
  const hasOneArgumentPerLine = ranges.every(
    (range) => getLineStart(text, range) && LINE_END.test(text.slice(range.end)),
  );
  return (hasOneArgumentPerLine ? editLines : editInline)(text, ranges, removed, added);
}

export function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  return replacements
    .toSorted(([a], [b]) => b - a)
    .reduce(
      (current, [start, end, inserted]) => current.slice(0, start) + inserted + current.slice(end),
      text,
    );
}

/** Returns the line break and the indentation before `range`, if it starts a line. */
function getLineStart(text: string, { fullStart, start }: Range): string | undefined {
  return /\r?\n[ \t]*$/.exec(text.slice(fullStart, start))?.[0];
}

function editInline(
  text: string,
  ranges: readonly Range[],
  removed: readonly Range[],
  added: readonly string[],
): Replacement[] {
  // The comma is just before `fullStart`. A comment between it and the code stays.
  const removals = removed.flatMap(({ fullStart, start, end }): Replacement[] =>
    text.slice(fullStart, start).trim()
      ? [
          [fullStart - 1, fullStart, ""],
          [start, end, ""],
        ]
      : [[fullStart - 1, end, ""]],
  );
  const last = ranges.at(-1) as Range;
  const separator = `,${getLineStart(text, last) ?? " "}`;
  return added.length > 0 ? [...removals, [last.end, last.end, separator + added.join(separator)]] : removals;
}

/** Each comment stays on its line, and the list keeps or lacks its trailing comma. */
function editLines(
  text: string,
  ranges: readonly Range[],
  removed: readonly Range[],
  added: readonly string[],
): Replacement[] {
  const readLineEnd = ({ end }: Range): RegExpExecArray => LINE_END.exec(text.slice(end)) as RegExpExecArray;
  const replacements = removed.map((range): Replacement => {
    const [, comma = "", spaces = "", comment] = readLineEnd(range);
    const start = range.start - (comment ? 0 : (getLineStart(text, range) as string).length);
    return [start, range.end + comma.length + spaces.length, ""];
  });
  const last = ranges.at(-1) as Range;
  const lastKept = ranges.findLast((range) => !removed.includes(range)) as Range;
  const [lineEnd, trailingComma] = readLineEnd(last);
  if (added.length > 0) {
    const lineStart = getLineStart(text, last) as string;
    const position = last.end + lineEnd.length;
    const inserted = lineStart + added.join(`,${lineStart}`) + trailingComma;
    const comma = lastKept === last && !trailingComma ? "," : "";
    replacements.push(
      comma ? [last.end, position, comma + lineEnd + inserted] : [position, position, inserted],
    );
  } else if (lastKept !== last && !trailingComma) replacements.push([lastKept.end, lastKept.end + 1, ""]);
  return replacements;
}
