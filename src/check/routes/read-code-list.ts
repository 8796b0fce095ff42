import type { ErrorFacts } from "../compiler/facts.ts";
import { toContract } from "../models/wirefault.ts";
import type { Analysis } from "../solver/analysis.ts";
import { findCallers } from "../solver/find-callers.ts";
import type { Value } from "../solver/value.ts";
import { getOption, unite } from "../summaries/expressions.ts";
import type { Call, Expression } from "../summaries/summary.ts";
import type { Subject } from "./subject.ts";

export function getOnlyContract({ terms }: Value): readonly ErrorFacts[] | undefined {
  return terms.length === 1 && terms[0]?.kind === "contract" ? terms[0].entries : undefined;
}

/** Reads a call of `declareErrors`, `declareTrpcErrors` or `pickErrors`: its contract or options, and then its codes. */
export function readCodeList(
  analysis: Analysis,
  call: Call,
  evaluate: (expression: Expression) => Value,
  includesCommon: boolean,
): Pick<Subject, "entries" | "list"> {
  const [source, ...codeArguments] = call.args;
  const contract =
    getOnlyContract(evaluate(toContract(source, call))) ??
    getOnlyContract(evaluate(toContract(getOption(source, "contract"), call)));
  // Codes that are merged from several callers of a factory belong to different routes.
  const allTerms = evaluate(unite(...codeArguments)).terms;
  const isMerged =
    allTerms.some(({ kind }) => kind === "open") && findCallers(analysis, call.owner).length > 1;
  const terms = allTerms.filter(({ kind }) => kind !== "collection" && kind !== "open");
  const codes = terms.flatMap((term) => (term.kind === "literal" ? term.text : []));
  const isKnown =
    codes.length === terms.length &&
    codeArguments.every((code) => analysis.index.resolve(code).kind !== "nothing");
  if (!contract || !isKnown || isMerged) return { entries: undefined };
  const entries = contract.filter(
    ({ code, isCommon }) => codes.includes(code) || (includesCommon && isCommon),
  );
  return {
    entries,
    list: { call, contract, codes, isEditable: codeArguments.every(({ kind }) => kind === "literal") },
  };
}
