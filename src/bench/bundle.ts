import * as v from "valibot";
import { defineErrors, describeErrors } from "wirefault";
import {
  getBundleSize,
  CLIENT_SOURCE,
  DEADLINE_SOURCE,
  DESCRIBED_CLIENT_SOURCE,
  VALUE_CONSTRUCTORS_SOURCE,
} from "./bundle-size.ts";
import { printRow } from "./measure.ts";

const IN_VALIBOT = String.raw`import * as v from "valibot";
  const parser = (schema) => (input) => v.parse(schema, input);
  export const errorCode = parser(v.pipe(v.string(), v.regex(/^[A-Z][A-Z0-9_]{0,63}$/), v.brand("ErrorCode")));
  export const publicMessage = parser(v.pipe(v.string(), v.maxBytes(1024), v.regex(/^[^\p{Cc}\p{Cs}]+$/u), v.brand("PublicMessage")));
  export const closeReason = parser(v.pipe(v.string(), v.maxBytes(123), v.regex(/^(?:[^\p{Cc}\p{Cs}]|\t)*$/u), v.brand("CloseReason")));
  export const closeCode = parser(v.pipe(v.number(), v.integer(), v.check((n) => (n >= 3000 && n <= 4999) || (n >= 1000 && n <= 1003) || (n >= 1007 && n <= 1014)), v.brand("CloseCode")));`;

const formatBytes = (size: number): string => `${size} B`;
printRow(
  "the four literal constructors",
  [
    ["wirefault", getBundleSize(VALUE_CONSTRUCTORS_SOURCE)],
    ["valibot", getBundleSize(IN_VALIBOT)],
  ],
  formatBytes,
);

const CLIENTS = {
  wirefault: CLIENT_SOURCE,
  "with contractFrom": DESCRIBED_CLIENT_SOURCE,
  oRPC: `export { createORPCErrorFromJson, isDefinedError, isORPCErrorJson, ORPCError } from "@orpc/client";`,
  Effect: `import * as Schema from "effect/Schema"; export const parts = [Schema.TaggedError, Schema.decodeUnknownSync, Schema.Union];`,
  evlog: `export { defineErrorCatalog, parseError } from "evlog";`,
  errore: `export { createTaggedError, matchError } from "errore";`,
};
printRow(
  "declare, decode and match",
  Object.entries(CLIENTS).map(([name, source]) => [name, getBundleSize(source)]),
  formatBytes,
);

/** Returns the source of a complete client for a one-error contract. `declaration` defines `Shop`. */
const generateClient = (
  declaration: string,
): string => `import { contractFrom, defineErrors } from "wirefault";
  export { matchError } from "wirefault";
  export { fromResponse } from "wirefault/http";
  ${declaration}`;
const generateDefinition = (imports: string): string =>
  `${imports} export const Shop = defineErrors({ SOLD_OUT: { message: "Sold out.", data: s.object({ skus: s.array(s.string()) }) } });`;
const description = describeErrors(
  defineErrors({ SOLD_OUT: { message: "Sold out.", data: v.object({ skus: v.array(v.string()) }) } }),
);
printRow(
  "a client with its contract and fromResponse",
  Object.entries({
    contractFrom: `export const Shop = contractFrom(${JSON.stringify(description)});`,
    valibot: generateDefinition(`import * as s from "valibot";`),
    zod: generateDefinition(`import * as s from "zod";`),
  }).map(([name, declaration]) => [name, getBundleSize(generateClient(declaration))]),
  formatBytes,
);

for (const source of [
  DEADLINE_SOURCE,
  `export { fromResponse } from "wirefault/http";`,
  `export * from "wirefault";`,
]) {
  console.log(`${source} ${formatBytes(getBundleSize(source))}`);
}
