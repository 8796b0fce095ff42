// The functions that iterate over a whole contract. Ten times the codes should take about ten times as long.
import * as v from "valibot";
import {
  assertCompatible,
  type Contract,
  contractFrom,
  defineErrors,
  describeErrors,
  parseMessages,
} from "wirefault";
import { toMarkdown, toOpenApiResponses } from "wirefault/catalog";
import { pickRandom, SCRIPT_NAMES, createRandom, generateTextOfLength } from "../testing/samples.ts";
import { compareSizes, createArray } from "./measure.ts";

const random = createRandom(9);
const generateText = (): string => generateTextOfLength(random, pickRandom(random, SCRIPT_NAMES), 50);
const SIZES = [300, 3000, 30_000];

function createContract(size: number): Contract {
  const data = v.object({ id: v.pipe(v.string(), v.uuid()), kind: v.picklist(["a", "b"]) });
  const createEntry = (i: number): object => ({
    message: generateText(),
    description: generateText(),
    httpStatus: 408 + (i % 10),
    ...(i % 2 && { data }),
  });
  return (defineErrors as (entries: object) => Contract)(
    Object.fromEntries(createArray(size, (i) => [`CODE_${random(1e9)}_${i}`, createEntry(i)])),
  );
}

for (const call of [describeErrors, toOpenApiResponses, toMarkdown])
  await compareSizes(call.name, SIZES, createContract, call);

function createInputs(size: number): { contract: Contract; stored: unknown; rows: object } {
  const contract = createContract(size);
  const rows = Object.fromEntries(Object.keys(contract).map((code) => [code, generateText()]));
  return { contract, stored: JSON.parse(JSON.stringify(describeErrors(contract))), rows };
}
await compareSizes("assertCompatible", SIZES, createInputs, ({ stored, contract }) =>
  assertCompatible(stored, contract),
);
await compareSizes("contractFrom", SIZES, createInputs, ({ stored }) => contractFrom(stored));
await compareSizes("parseMessages", SIZES, createInputs, ({ contract, rows }) =>
  parseMessages(contract, rows),
);
