// Finds the calls of `operation`, and those of the project's own functions that forward a contract to it.
import { findWirefaultCalls, getWirefaultName, toContract } from "../models/wirefault.ts";
import type { Analysis } from "../solver/analysis.ts";
import { invoke } from "../solver/invoke.ts";
import { createCall, NOTHING } from "../summaries/expressions.ts";
import { expandForwarding, splitByRow } from "./forwarding.ts";
import { getOnlyContract, readCodeList } from "./read-code-list.ts";
import { getEscapingErrors, type Subject } from "./subject.ts";

export function findOperations(analysis: Analysis): Subject[] {
  const { index, terms } = analysis;
  return findWirefaultCalls(index, "operation").flatMap((operation) => {
    const [contract = NOTHING, handler = NOTHING] = operation.args;
    const entry = terms.bindCall(createCall(operation, handler, [], { form: "entry" }), undefined);
    const isPick = contract.kind === "call" && getWirefaultName(index, contract.callee) === "pickErrors";
    return expandForwarding(analysis, operation, toContract(contract, operation))
      .flatMap((expansion) => splitByRow(analysis, expansion, [contract, handler]))
      .map(({ call, evaluate }): Subject => {
        const handlers = evaluate(handler);
        // An Express handler has `next` as its third parameter.
        const mayHaveNext = handlers.terms.some(
          (term) => term.kind === "function" && term.summary.parameters.length > 2,
        );
        return {
          kind: "operation",
          call,
          entries:
            getOnlyContract(evaluate(contract)) ?? getOnlyContract(evaluate(toContract(contract, operation))),
          list: isPick ? readCodeList(analysis, contract, evaluate, false).list : undefined,
          getErrors: () =>
            getEscapingErrors(analysis, (outcome) => invoke(analysis, handlers, outcome, entry), mayHaveNext),
        };
      });
  });
}
