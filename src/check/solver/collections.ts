import { getSite } from "../summaries/expressions.ts";
import type { Expression } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { type Demand, EMPTY, mergeEach, type Term, type Value } from "./value.ts";

/** Returns what the project adds to `collection` through a parameter, a getter or another alias. */
export function getCollectionContents(analysis: Analysis, collection: Term, demand: Demand): Value {
  const evaluateGlobally = (expression: Expression, each: Demand): Value =>
    analysis.substitute(analysis.evaluate(expression, undefined, each), "global", each);
  return analysis.solve(["contents", demand, collection], () =>
    mergeEach(analysis.index.additions, (addition) => {
      if (!mayBeTraced(analysis, addition.expression)) return EMPTY;
      const { terms } = analysis.solve(["receiver", addition], () =>
        evaluateGlobally(addition.collection, "all"),
      );
      return terms.includes(collection) ? evaluateGlobally(addition.expression, demand) : EMPTY;
    }),
  );
}

/** Most additions are plain data, and querying the type is much cheaper than tracing the collection. */
function mayBeTraced(analysis: Analysis, value: Expression): boolean {
  if (value.kind === "outcome") return value.call.args.some((argument) => mayBeTraced(analysis, argument));
  if (value.kind === "union") return value.operands.some((operand) => mayBeTraced(analysis, operand));
  const site = getSite(value);
  const type = site && analysis.facts.getType(site);
  return (
    !!type &&
    [...type.shapes, ...type.itemShapes].some(
      (shape) => shape === "function" || shape === "error" || shape === "generic",
    )
  );
}
