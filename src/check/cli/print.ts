// The command's output, as text, JSON or annotations.
import { escapeLogText } from "../../error-handler/escape-log-text.ts";
import type { Location } from "../compiler/facts.ts";
import { getDisplayPath } from "../compiler/read-project.ts";
import { compareLocations, type Finding, type Note, type Report, type Result } from "../routes/report.ts";

export interface PrintOptions {
  readonly list?: boolean | undefined;
  readonly fix?: boolean | undefined;
  readonly strict?: boolean | undefined;
}

/** This is the form in which `tsc` prints a location, so editors and CI tools can open it. */
const formatLocation = ({ file, line, column }: Location): string => `${file}(${line},${column})`;
const sortCodes = (codes: readonly string[]): string[] => [...new Set(codes)].sort();
const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function keepFirstByKey<Item>(items: readonly Item[], getKey: (item: Item) => unknown): Item[] {
  return Array.from(Map.groupBy(items, getKey).values(), ([first]) => first as Item);
}

function getUnresolvedCalls(notes: readonly Note[]): Note[] {
  return keepFirstByKey(notes.toSorted(compareLocations), ({ file, line }) => `${line} ${file}`);
}

function getFindings({ findings }: Report): Finding[] {
  return keepFirstByKey(findings, ({ code }) => code).sort((a, b) =>
    String(a.code) < String(b.code) ? -1 : 1,
  );
}

interface Problem extends Note {
  readonly getPath?: () => Note[];
}

/** Returns everything that makes the command fail. */
export function getProblems({ reports, commentFindings }: Result, { strict, fix }: PrintOptions): Problem[] {
  const findings = reports.flatMap((report) =>
    getFindings(report).map(({ text, unfixableReason, getPath }) => {
      const remark = fix && unfixableReason ? ` --fix cannot add it, because ${unfixableReason}.` : "";
      return { ...pickLocation(report), text: `${report.name} ${text}.${remark}`, getPath };
    }),
  );
  if (!strict) return [...findings, ...commentFindings];
  return [
    ...findings,
    ...commentFindings,
    ...reports
      .filter(isUndeclared)
      .map((report) => ({ ...pickLocation(report), text: `${report.name} has no declaration.` })),
    ...getCheckedUnresolvedCalls(reports).map((note) => ({
      ...note,
      text: `This call is unresolved, because ${note.text}.`,
    })),
  ];
}

const isUndeclared = ({ kind }: Report): boolean => kind === "undeclared";
const pickLocation = ({ file, line, column }: Location): Location => ({ file, line, column });

function getCheckedUnresolvedCalls(reports: readonly Report[]): Note[] {
  return getUnresolvedCalls(reports.flatMap((report) => (isUndeclared(report) ? [] : report.unresolved)));
}

export function formatJson({ reports, commentFindings }: Result): string {
  const operations = reports.map((report) => ({
    name: report.name,
    file: report.file,
    line: report.line,
    canThrow: sortCodes(report.canThrow),
    undeclared: sortCodes(report.findings.flatMap(({ code }) => code ?? [])),
    unused: sortCodes(report.unused),
    unfollowed: getUnresolvedCalls(report.unresolved).map((note) => ({
      ...pickLocation(note),
      reason: note.text,
    })),
    findings: getFindings(report).map(({ code, getPath }) => ({ code, path: getPath().map(pickLocation) })),
  }));
  const comments = commentFindings.map((note) => ({ ...pickLocation(note), reason: note.text }));
  return JSON.stringify({ operations, comments }, undefined, 2);
}

export function formatText(result: Result, options: PrintOptions): string {
  const lines: string[] = [];
  for (const report of options.list ? result.reports : []) {
    const remark = isUndeclared(report) ? " has no declaration, and" : "";
    lines.push(
      `${formatLocation(report)}: ${report.name}${remark} can throw ${sortCodes(report.canThrow).join(", ") || "no public error"}.`,
    );
    if (report.unused.length > 0)
      lines.push(`  Nothing throws or returns ${sortCodes(report.unused).join(", ")}.`);
    for (const note of getUnresolvedCalls(report.unresolved))
      lines.push(`  ${formatLocation(note)}: unresolved, because ${note.text}`);
  }
  for (const problem of getProblems(result, options)) {
    lines.push(`${formatLocation(problem)}: error: ${problem.text}`);
    for (const note of problem.getPath?.() ?? []) lines.push(`  ${formatLocation(note)}: ${note.text}`);
  }
  // A file name or a path may hold a line break.
  return [...lines.map((line) => escapeLogText(line, Infinity)), formatSummary(result, options)].join("\n");
}

export function formatEditedFile(path: string): string {
  return `Edited ${escapeLogText(getDisplayPath(path), Infinity)}.`;
}

/** Formats each problem as a workflow command of GitHub Actions. */
export function formatGithub(result: Result, options: PrintOptions): string {
  const annotations = getProblems(result, options).map(({ file, line, column, text, getPath }) => {
    const path = (getPath?.() ?? []).map((note) => `${formatLocation(note)}: ${note.text}`);
    const message = [text, ...path].join("\n").replaceAll(/[%\r\n]/g, encodeURIComponent);
    return `::error file=${file.replaceAll(/[%\r\n:,]/g, encodeURIComponent)},line=${line},col=${column}::${message}`;
  });
  return [...annotations, formatSummary(result, options)].join("\n");
}

function formatSummary({ reports }: Result, { list, strict }: PrintOptions): string {
  const checked = reports.filter((report) => !isUndeclared(report));
  const failedCount = checked.filter(({ findings }) => findings.length > 0).length;
  const undeclaredCount = reports.length - checked.length;
  const unresolvedCount = getCheckedUnresolvedCalls(reports).length;
  return [
    `${failedCount} of ${formatCount(checked.length, "operation")} can throw an error that it does not list.`,
    undeclaredCount > 0 &&
      `${formatCount(undeclaredCount, "route")} ${undeclaredCount === 1 ? "has" : "have"} no declaration.`,
    unresolvedCount > 0 && `${formatCount(unresolvedCount, "call")} could not be resolved.`,
    undeclaredCount + unresolvedCount > 0 &&
      !list &&
      !strict &&
      `--list names ${undeclaredCount + unresolvedCount === 1 ? "it" : "them"}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
