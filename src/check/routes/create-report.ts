// Compares the errors that escape from a subject with its contract.
import { isBuiltIn } from "../../core/built-in.ts";
import type { ErrorFacts } from "../compiler/facts.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { createPathFinder } from "../solver/trace.ts";
import { isAllowedByOperation, isAllowedByRoute, type Verdict } from "../solver/verdict.ts";
import type { IgnoreComment } from "../summaries/summary.ts";
import type { Finding, Note, Report } from "./report.ts";
import type { Subject } from "./subject.ts";

export interface ReportContext {
  readonly analysis: Analysis;
  readonly findPath: ReturnType<typeof createPathFinder>;
  /** Receives each comment that removed a finding or an unresolved call. */
  readonly usedComments: Set<IgnoreComment>;
}

function isErrorAllowed(
  { kind }: Subject,
  error: ErrorFacts,
  entries: readonly ErrorFacts[] | undefined,
): Verdict {
  if (!entries || kind === "undeclared") return true;
  if (kind === "shared") return isBuiltIn(error.code) || !!error.isCommon;
  return (kind === "route" ? isAllowedByRoute : isAllowedByOperation)(
    error,
    entries.find(({ code }) => code === error.code),
  );
}

export function createReport({ analysis, findPath, usedComments }: ReportContext, subject: Subject): Report {
  const { facts, atoms } = analysis;
  const { kind, call, entries, list, getErrors } = subject;
  // In a chain such as `app.get(…).post(…)`, every call starts at `app`, so a route is located at its method.
  const location = facts.getLocation(call.site, kind !== "operation");
  const canThrow: string[] = [];
  const neededCodes = new Set<string>();
  const findings: Finding[] = [];
  const unresolved: Note[] = [];
  let isComplete = true;
  const isIgnored = (comment = call.ignore): boolean => !!comment && !!usedComments.add(comment);

  if (!entries && !isIgnored()) {
    const cause =
      kind === "unregistered"
        ? "is on no route that the command recognises"
        : "has a contract whose codes cannot be determined";
    findings.push({ code: null, text: `${cause}, so it cannot be checked`, getPath: () => [] });
  }
  for (const [{ error, unresolved: unresolvedCall, ignore }, bit] of atoms.list(getErrors().bits)) {
    // An ignored call may still throw a listed code.
    isComplete &&= !unresolvedCall;
    if (unresolvedCall && !isIgnored(ignore))
      unresolved.push({ ...facts.getLocation(unresolvedCall.site), text: unresolvedCall.reason });
    if (!error) continue;
    const { code } = error;
    const verdict = isErrorAllowed(subject, error, entries);
    const isListed = !!entries?.some((entry) => entry.code === code);
    if (verdict !== false && (isListed || list?.codes.includes(code))) neededCodes.add(code);
    if (!verdict && isIgnored(ignore)) continue;
    canThrow.push(code);
    const getPath = (): Note[] => {
      const path = findPath(getErrors, bit).map(({ site, action }) => ({
        ...facts.getLocation(site),
        text: action,
      }));
      return path.length > 0 ? path : [{ ...location, text: `returns ${code}` }];
    };
    if (verdict === undefined)
      unresolved.push({
        ...(getPath().at(-1) as Note),
        text: `the types do not show whether this is the contract's ${code}`,
      });
    if (verdict !== false) continue;
    const isAddable = !!list && isErrorAllowed(subject, error, list.contract) !== false;
    if (isAddable) neededCodes.add(code);
    findings.push({
      code,
      text: `can throw ${code}, ${describeMismatch(subject, error)}`,
      unfixableReason: getUnfixableReason(subject, isAddable),
      getPath,
    });
  }
  const listedCodes = list?.codes ?? entries?.map(({ code }) => code) ?? [];
  const unused = listedCodes.filter(
    (code) => !neededCodes.has(code) && !isBuiltIn(code) && !subject.mappedCodes?.includes(code),
  );
  const added = [...neededCodes].filter((code) => !entries?.some((entry) => entry.code === code));
  return {
    ...location,
    kind: kind === "undeclared" && isIgnored() ? "route" : kind,
    name: subject.name ?? facts.getOperationName(call.site),
    canThrow,
    unused,
    findings,
    unresolved,
    edit: list?.isEditable
      ? {
          ...facts.getArguments(list.call.site),
          codes: list.call.args.slice(1).map((code) => String(code.kind === "literal" && code.value)),
          added,
          removed: isComplete ? unused : [],
        }
      : undefined,
  };
}

function getUnfixableReason({ kind, list }: Subject, isAddable: boolean): string | undefined {
  if (kind === "shared") return undefined;
  if (!list) return "the contract is not a pickErrors call written inside operation, so it may be shared";
  if (!isAddable) return "the contract does not have this error";
  return list.isEditable ? undefined : "the list has a spread or a constant";
}

function describeMismatch({ kind, entries, remedy }: Subject, error: ErrorFacts): string {
  if (kind === "shared")
    return `which is not common. Give its entry common: true, or ${remedy ?? "register the middleware on each route that needs it"}`;
  const entry = entries?.find(({ code }) => code === error.code);
  if (!entry) return `which its ${kind === "route" ? "declaration" : "contract"} does not list`;
  const isOtherDomain =
    error.domain !== undefined && entry.domain !== undefined && error.domain !== entry.domain;
  const isSameData = error.status === entry.status && error.dataKeys === entry.dataKeys;
  const part = isOtherDomain
    ? "domain"
    : isSameData
      ? "HTTP status"
      : error.status === entry.status
        ? "data"
        : "status";
  return `whose ${part} differs from that of the ${error.code} in its contract`;
}
