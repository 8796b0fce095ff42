// Data with arrays and nested objects, in each schema library. Past the 1024-byte limit, a longer array should cost no more.
import assert from "node:assert";
import { type Contract, contractFrom, decodeError, defineErrors, describeErrors } from "wirefault";
import { DUPLICATES, LIBRARIES, uuid } from "../testing/data-schemas.ts";
import { compare, createArray } from "./measure.ts";

const defineContract = (library: keyof typeof DUPLICATES) =>
  defineErrors({
    NOT_UNIQUE: { message: "{table} has duplicates.", data: DUPLICATES[library] as typeof DUPLICATES.zod },
  });
const mapLibraries = <T>(create: (library: keyof typeof DUPLICATES) => T): Record<string, T> =>
  Object.fromEntries(LIBRARIES.map((library) => [library, create(library)]));

await compare(
  "define one error with nested data",
  [0],
  mapLibraries((library) => () => defineContract(library)),
);

const contracts: Record<string, Contract> = {
  ...mapLibraries(defineContract),
  contractFrom: contractFrom(describeErrors(defineContract("valibot"))),
};

for (const size of [1, 10, 1000, 100_000]) {
  const data = {
    table: "users",
    ids: createArray(size, uuid),
    rows: createArray(size, (i) => ({ sku: `sku-${i}`, left: i, kind: "a" as const })),
    owner: { name: "Ada" },
  };
  await compare(
    `raise with two arrays of ${size}`,
    [data],
    mapLibraries((library) => {
      const { NOT_UNIQUE } = defineContract(library);
      assert(NOT_UNIQUE({ data }).toJSON().data);
      return (input: typeof data) => NOT_UNIQUE({ data: input });
    }),
  );

  const json = { code: "NOT_UNIQUE", message: "users has duplicates.", data };
  const decoders = Object.entries(contracts).map(([name, contract]) => {
    assert.equal(decodeError(contract, json).declared, size <= 10);
    return [name, (input: unknown) => decodeError(contract, input)] as const;
  });
  await compare(`decode two arrays of ${size}`, [json], Object.fromEntries(decoders));
}
