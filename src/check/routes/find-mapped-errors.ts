// An adapter's `mapError` may return an error on any route, and no call shows on which.
import type { Analysis } from "../solver/analysis.ts";
import { fromBits, type Value } from "../solver/value.ts";
import { createCall, EXTERNAL, getDirectErrors } from "../summaries/expressions.ts";
import type { Subject } from "./subject.ts";

/** Exempts the codes that a `mapError` returns from removal, and adds a subject for those that no route lists. */
export function addMappedErrors(analysis: Analysis, subjects: readonly Subject[]): Subject[] {
  const { atoms, index } = analysis;
  const calls = index
    .getMembers("mapError")
    .filter(({ parent }) => parent.kind === "object")
    .map((member) => createCall(member, member.expression, [EXTERNAL], { spreadIndex: 0 }));
  if (calls.length === 0) return [...subjects];

  const getResult = (call: (typeof calls)[number]): bigint =>
    analysis.substitute(analysis.evaluate(getDirectErrors(call), undefined, "failures"), "global", "failures")
      .bits;
  const mappedCodes = calls.flatMap((call) =>
    atoms.list(getResult(call)).flatMap(([{ error }]) => error?.code ?? []),
  );
  const listedCodes = new Set(subjects.flatMap(({ list }) => list?.codes ?? []));
  const getUnlistedErrors = (bits: bigint): Value =>
    fromBits(atoms.map(bits, ({ error }, bit) => (error && !listedCodes.has(error.code) ? bit : 0n)));
  return [
    ...subjects.map((subject) => ({ ...subject, mappedCodes })),
    ...calls.map((call): Subject => ({
      kind: "shared",
      call,
      name: "mapError",
      entries: [],
      remedy: "list it on each route that needs it",
      getErrors: () => getUnlistedErrors(getResult(call)),
    })),
  ];
}
