// Examples of a service's own error body, which are made by passing sample problem documents to its `format`.
import { fillMessage } from "../../contract/template.ts";
import { BUILT_IN } from "../../core/built-in.ts";
import type { DataKey, Entry, ValueShape } from "../../core/entry.ts";
import type { DataValue, ErrorData } from "../../core/error-data.ts";
import { tryOrUndefined } from "../../core/try-or-undefined.ts";
import { getReasonPhrase } from "../get-reason-phrase.ts";
import type { ProblemOptions } from "../problem.ts";

export type Examples = Record<string, { value: unknown }>;

/** Returns an example for each of `entries`, or else for `INTERNAL`. One for which `format` throws is omitted. */
export function createExamples(
  format: NonNullable<ProblemOptions["format"]>,
  status: number,
  entries: readonly Entry[] | undefined,
): Examples {
  const samples = entries?.map(({ code, message, data: shape }) => {
    const data = shape && createSampleObject(shape.keys);
    return { detail: fillMessage(message, data), code, ...(data && { data }) };
  }) ?? [{ detail: BUILT_IN.INTERNAL[1], code: "INTERNAL" }];
  return Object.fromEntries(
    samples.flatMap((sample) => {
      const problem = { title: getReasonPhrase(status), status, ...sample };
      const json = tryOrUndefined(() => JSON.stringify(format(problem, undefined)));
      return json ? [[sample.code, { value: JSON.parse(json) as unknown }]] : [];
    }),
  );
}

function createSampleObject(keys: readonly DataKey[]): ErrorData {
  return Object.fromEntries(keys.map((key) => [key.name, createSampleValue(key)]));
}

function createSampleValue({ type, options, items, keys }: ValueShape): DataValue {
  if (keys) return createSampleObject(keys);
  if (items) return [createSampleValue(items)];
  return type === "picklist" ? options[0] : type === "string" ? "string" : type === "number" ? 1 : true;
}
