import assert from "node:assert";
import { type } from "arktype";
import * as v from "valibot";
import { fitPublicMessage, isCloseCode, isCloseReason, isErrorCode, isPublicMessage } from "wirefault";
import * as z from "zod";
import {
  pickRandom,
  SCRIPT_NAMES,
  createRandom,
  generateTextOfBytes,
  generateTextOfLength,
} from "../testing/samples.ts";
import { compare, createArray } from "./measure.ts";

type Validators = Record<string, (input: unknown) => boolean>;

const random = createRandom(6);
/** Returns `text` as if decoded from the network: flat, and one byte per character where possible. */
const toFlatString = (text: string): string => Buffer.from(text).toString();
const generateTexts = (generate: (script: (typeof SCRIPT_NAMES)[number]) => string): string[] =>
  createArray(500, () => toFlatString(generate(pickRandom(random, SCRIPT_NAMES))));

function createPeers(
  valibot: v.GenericSchema,
  zod: z.ZodType,
  ark: { allows: (input: unknown) => boolean },
): Validators {
  return {
    valibot: (input) => v.is(valibot, input),
    zod: (input) => zod.safeParse(input).success,
    ArkType: ark.allows,
  };
}

/** zod and ArkType have no byte limit, so they use `Buffer.byteLength`, Node's fastest byte count. */
function createTextPeers(pattern: RegExp, limit: number): Validators {
  const fitsLimit = (text: string): boolean => Buffer.byteLength(text) <= limit;
  return createPeers(
    v.pipe(v.string(), v.maxBytes(limit), v.regex(pattern)),
    z.string().regex(pattern).refine(fitsLimit),
    type(pattern).narrow(fitsLimit),
  );
}

async function verifyAndCompare(
  title: string,
  inputs: unknown[],
  wirefault: Validators[string],
  others: Validators,
): Promise<void> {
  for (const other of Object.values(others))
    assert.deepEqual(
      inputs.map((input) => other(input)),
      inputs.map(wirefault),
    );
  await compare(title, inputs, { wirefault, ...others });
}

const messagePeers = createTextPeers(/^[^\p{Cc}\p{Cs}]+$/u, 1024);
await verifyAndCompare(
  "isPublicMessage, 10-100 characters",
  generateTexts((script) => generateTextOfLength(random, script, 10 + random(91))),
  isPublicMessage,
  messagePeers,
);
await verifyAndCompare(
  "isPublicMessage, 1 KiB",
  generateTexts((script) => generateTextOfBytes(random, script, 1024)),
  isPublicMessage,
  messagePeers,
);
await verifyAndCompare(
  "isCloseReason, 10-123 bytes",
  generateTexts((script) => generateTextOfBytes(random, script, 10 + random(114))),
  isCloseReason,
  createTextPeers(/^(?:[^\p{Cc}\p{Cs}]|\t)*$/u, 123),
);

const CODE = /^[A-Z][A-Z0-9_]{0,63}$/;
const WORDS = ["ROOM", "FULL", "NOT", "FOUND", "PAYMENT", "V2", "EXPIRED", "INSUFFICIENT"];
await verifyAndCompare(
  "isErrorCode",
  createArray(500, () => toFlatString(createArray(1 + random(4), () => pickRandom(random, WORDS)).join("_"))),
  isErrorCode,
  createPeers(v.pipe(v.string(), v.regex(CODE)), z.string().regex(CODE), type(CODE)),
);

const isSendable = (n: number): boolean =>
  (n >= 3000 && n <= 4999) || (n >= 1000 && n <= 1003) || (n >= 1007 && n <= 1014);
await verifyAndCompare(
  "isCloseCode",
  createArray(500, () => pickRandom(random, [1000, 1001, 1008, 1011, 3000 + random(2000)])),
  isCloseCode,
  createPeers(
    v.pipe(v.number(), v.integer(), v.check(isSendable)),
    z.int().refine(isSendable),
    type("1000 <= number.integer <= 1003")
      .or("1007 <= number.integer <= 1014")
      .or("3000 <= number.integer <= 4999"),
  ),
);

const samples = SCRIPT_NAMES.map((script) => {
  const small = generateTextOfBytes(random, script, 2048);
  return { small: toFlatString(small), large: toFlatString(small.repeat(5000)) };
});
await compare("reject", samples, {
  "2 KB": ({ small }) => isPublicMessage(small),
  "10 MB": ({ large }) => isPublicMessage(large),
});
await compare("fit", samples, {
  "2 KB": ({ small }) => fitPublicMessage(small),
  "10 MB": ({ large }) => fitPublicMessage(large),
});
