// Generated programs whose type-checking cost is budgeted in tests and timed in benchmarks.
import { pickRandom, createRandom, generateTextOfLength } from "./samples.ts";
import { toStringLiteral } from "./compile.ts";

export function generateMessages(count: number, minLength: number, maxLength: number): string[] {
  const random = createRandom(count);
  // Text of 600 characters fits in 1024 bytes only if most of it is ASCII.
  const scripts =
    maxLength > 256 ? (["ascii", "turkish"] as const) : (["ascii", "turkish", "japanese", "emoji"] as const);
  return Array.from({ length: count }, () =>
    generateTextOfLength(random, pickRandom(random, scripts), minLength + random(maxLength - minLength + 1)),
  );
}

export function generateMessageProgram(texts: string[]): string {
  const calls = texts.map((text) => `publicMessage(${toStringLiteral(text)});`);
  return `import { publicMessage } from "wirefault";\n${calls.join("\n")}`;
}

const formatCode = (name: string, i: number) => `${name}_CODE_NUMBER_${String(i).padStart(4, "0")}`;

/** A quarter each of plain entries, ones with a status, ones with data, and ones with a close. */
export function generateContract(name: string, entries: number): string {
  const lines = generateMessages(entries, 30, 90).map((text, i) => {
    const options = [
      `message: ${toStringLiteral(text)}`,
      `message: ${toStringLiteral(text)}, status: "not_found"`,
      `message: ${toStringLiteral(`${text} {id${i}}`)}, status: "aborted", data: v.object({ id${i}: v.string(), n: v.number() })`,
      `message: ${toStringLiteral(text)}, close: { code: ${4000 + (i % 1000)}, reason: "reason ${i}" }`,
    ];
    return `  ${formatCode(name, i)}: { ${options[i % 4]} },`;
  });
  return `export const ${name} = kit.defineErrors({\n${lines.join("\n")}\n});\n`;
}

export const IMPORTS = `import * as v from "valibot";\nimport * as kit from "wirefault";\n`;

export function generateMatch(name: string, entries: number): string {
  const arms = Array.from({ length: entries }, (_, i) => `  ${formatCode(name, i)}: (e) => e.message,`);
  return `kit.matchError(kit.decodeError(${name}, null), {\n${arms.join("\n")}\n  unknown: (e) => e.message,\n});\n`;
}

const NOUNS =
  "ORDER USER PAYMENT INVOICE CARD COUPON SESSION TOKEN PRODUCT SHIPMENT REFUND ADDRESS PLAN WEBHOOK FILE TEAM INVITE PROJECT API_KEY SUBSCRIPTION".split(
    " ",
  );
const STATES =
  "NOT_FOUND EXPIRED ALREADY_EXISTS LOCKED INVALID LIMIT_REACHED REVOKED TOO_LARGE IN_USE NOT_READY DISABLED CONFLICT FORBIDDEN MISSING".split(
    " ",
  );
const FIELDS = ["id", "name", "owner", "region", "reason"];
const KINDS = [
  ["not_found", 404],
  ["already_exists", 409],
  ["permission_denied", 403],
  ["invalid_argument", 400],
] as const;

/** One error of a catalogue. Every second one has a string and a number as data, under `keys`. */
export interface CatalogueEntry {
  code: string;
  message: string;
  status: string;
  httpStatus: number;
  keys: Keys | undefined;
}

type Keys = [stringKey: string, numberKey: string];

const createCatalogue = (codes: string[], getKeys: (words: string[], i: number) => Keys): CatalogueEntry[] =>
  codes.map((code, i) => {
    const words = code.toLowerCase().split("_");
    const [status, httpStatus] = KINDS[i % 4]!;
    const keys = i % 2 ? getKeys(words, i) : undefined;
    return { code, message: `The ${words.join(" ")} check failed`, status, httpStatus, keys };
  });

/** 280 errors whose codes and keys share their words, as one product's do. */
export const CATALOGUE = createCatalogue(
  NOUNS.flatMap((noun) => STATES.map((state) => `${noun}_${state}`)),
  ([noun], i) => [`${noun}_${FIELDS[i % 5]}`, "count"],
);

const catalogueRandom = createRandom(280);
const generateWord = () =>
  String.fromCharCode(...Array.from({ length: 3 + catalogueRandom(7) }, () => 65 + catalogueRandom(26)));

/** 280 errors whose codes share no words and whose keys all differ, so that the compiler can reuse the least. */
export const VARIED_CATALOGUE = createCatalogue(
  CATALOGUE.map(() => Array.from({ length: 2 + catalogueRandom(3) }, generateWord).join("_")),
  ([first, second], i) => [`${first}${i}`, `${second}${i}`],
);

/** The schema for valibot or for zod, whichever is imported as `v`. */
export const generateSchema = ([stringKey, numberKey]: Keys) =>
  `v.object({ ${stringKey}: v.string(), ${numberKey}: v.number() })`;
export const generateValues = ([stringKey, numberKey]: Keys) => `{ ${stringKey}: "a", ${numberKey}: 1 }`;

/** A catalogue as a contract, with each error raised once. */
export function generateCatalogueProgram(catalogue: CatalogueEntry[], library = "valibot"): string {
  const entries = catalogue.map(({ code, message, status, keys }) =>
    keys
      ? `  ${code}: { message: "${message} for {${keys[0]}}.", status: "${status}", data: ${generateSchema(keys)} },`
      : `  ${code}: { message: "${message}.", status: "${status}" },`,
  );
  const raises = catalogue.map(
    ({ code, keys }) => `Api.${code}(${keys ? `{ data: ${generateValues(keys)} }` : ""});`,
  );
  return `${IMPORTS.replace("valibot", library)}export const Api = kit.defineErrors({\n${entries.join("\n")}\n});\n${raises.join("\n")}\n`;
}

/** A translation of `generateContract(name, entries)`, in which the rows with data have a placeholder. */
export function generateTranslation(name: string, entries: number): string {
  const rows = generateMessages(entries + 1, 30, 90)
    .slice(1)
    .map(
      (text, i) => `  ${formatCode(name, i)}: ${toStringLiteral(i % 4 === 2 ? `{id${i}} ${text}` : text)},`,
    );
  return `export const translated = kit.defineMessages(${name}, {\n${rows.join("\n")}\n});\n`;
}
