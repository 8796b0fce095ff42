import { getDisplayPath } from "../compiler/read-project.ts";
import type { ProgressListener, Workspace } from "../compiler/workspace.ts";
import { createAnalysis } from "../solver/create-analysis.ts";
import { createPathFinder } from "../solver/trace.ts";
import type { Call, IgnoreComment } from "../summaries/summary.ts";
import { createReport } from "./create-report.ts";
import { findRoutes } from "./find-routes.ts";
import { findOperations } from "./find-operations.ts";
import {
  compareLocations,
  getLocationKey,
  type ListEdit,
  type Note,
  type Report,
  type Result,
} from "./report.ts";
import type { Subject } from "./subject.ts";

/** Checks a project and those that it references. The reports are in the order of the source. */
export function checkWorkspace(workspace: Workspace, onProgress: ProgressListener): Result {
  const reports = new Map<string, Report>();
  const checkedKeysByConfig = new Map<string, Set<string>>();
  const comments = new Map<string, IgnoreComment>();
  const edits: ListEdit[] = [];
  const projects = workspace.load(onProgress);
  const usedComments = new Set<IgnoreComment>();
  for (const { config, references, facts } of projects) {
    const analysis = createAnalysis(facts, () => onProgress(`Solving ${getDisplayPath(config)}`));
    const context = { analysis, findPath: createPathFinder(analysis), usedComments };
    // A project that references this one sees more implementations, so its report on an operation stands.
    const skippedKeys = checkedKeysByConfig.get(config) ?? new Set();
    const checkedKeys = new Set(skippedKeys);
    // The calls of one chain start at the same location.
    const getKey = ({ site }: Call, kind: Subject["kind"]): string =>
      `${getLocationKey(facts.getLocation(site))} ${site.index} ${kind}`;
    for (const subject of [...findOperations(analysis), ...findRoutes(analysis)]) {
      const key = getKey(subject.call, subject.kind);
      if (subject.declaration) checkedKeys.add(getKey(subject.declaration, "unregistered"));
      if (skippedKeys.has(key)) continue;
      const report = createReport(context, subject);
      if (report.edit) edits.push(report.edit);
      if (subject.kind !== "shared" || report.findings.length + report.unresolved.length > 0)
        reports.set(key, mergeReports(report, reports.get(key)));
      checkedKeys.add(key);
    }
    for (const reference of references)
      checkedKeysByConfig.set(reference, checkedKeys.union(checkedKeysByConfig.get(reference) ?? new Set()));
    for (const comment of analysis.index.files.flatMap(({ ignoreComments }) => ignoreComments))
      comments.set(getLocationKey(comment), comment);
  }
  const usedKeys = new Set(Array.from(usedComments, getLocationKey));
  const commentFindings = [...comments].flatMap(([key, { file, line, column, hasReason }]): Note[] => {
    const text = !hasReason
      ? "This wirefault-ignore comment needs a reason after a colon."
      : !usedKeys.has(key) && "This wirefault-ignore comment is unused.";
    return text ? [{ file: getDisplayPath(file), line, column, text }] : [];
  });
  return {
    configs: projects.map(({ config }) => config),
    edits,
    reports: [...reports.values()].sort(compareLocations),
    commentFindings: commentFindings.sort(compareLocations),
  };
}

/** Two projects that share an operation may give it different implementations to reach. */
function mergeReports(report: Report, other: Report | undefined): Report {
  if (!other) return report;
  return {
    ...report,
    canThrow: [...other.canThrow, ...report.canThrow],
    unused: report.unused.filter((code) => other.unused.includes(code)),
    findings: [...other.findings, ...report.findings],
    unresolved: [...other.unresolved, ...report.unresolved],
  };
}
