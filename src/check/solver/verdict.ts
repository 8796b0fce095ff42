// Compares errors with a contract as wirefault does at run time. A verdict is `undefined` if the types cannot decide.
import { isBuiltIn } from "../../core/built-in.ts";
import { getHttpStatus } from "../../core/http-status.ts";
import { isStatus } from "../../core/status.ts";
import type { ErrorFacts } from "../compiler/facts.ts";

export type Verdict = boolean | undefined;

function compare<Part>(first: Part | undefined, second: Part | undefined): Verdict {
  return first === undefined || second === undefined ? undefined : first === second;
}

function combineVerdicts(...verdicts: Verdict[]): Verdict {
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

/** The static counterpart of `isSameError`. */
export function isSameEntry(error: ErrorFacts, entry: ErrorFacts | undefined): Verdict {
  if (!entry || error.source === "ad-hoc" || error.code !== entry.code) return false;
  // Two schemas whose types differ may still have the same checks, so that proves nothing.
  const isSameSchema =
    error.dataKeys === null || (error.schema !== undefined && error.schema === entry.schema) || undefined;
  const isSameDomain =
    error.source === "entry" && error.domain === entry.domain ? true : compare(error.domain, entry.domain);
  return combineVerdicts(
    isSameDomain,
    compare(error.status, entry.status),
    compare(error.dataKeys, entry.dataKeys),
    isSameSchema,
  );
}

/** The static counterpart of `matchesEntry`. */
function matchesEntry(error: ErrorFacts, entry: ErrorFacts | undefined): Verdict {
  if (!entry || error.source !== "ad-hoc") return isSameEntry(error, entry);
  return combineVerdicts(compare(error.status, entry.status), entry.dataKeys === null);
}

/** The static counterpart of `isAllowedByContract`. */
export function isAllowedByOperation(error: ErrorFacts, entry: ErrorFacts | undefined): Verdict {
  return error.stage !== "action" || isBuiltIn(error.code) || matchesEntry(error, entry);
}

/** The static counterpart of the error handler's `isAllowedByRoute`. */
export function isAllowedByRoute(error: ErrorFacts, entry: ErrorFacts | undefined): Verdict {
  const httpStatus =
    error.source === "ad-hoc" && isStatus(error.status) ? getHttpStatus(error.status) : error.httpStatus;
  return (
    isBuiltIn(error.code) ||
    combineVerdicts(matchesEntry(error, entry), compare(httpStatus, entry?.httpStatus))
  );
}
