// The compile-time check, the run-time check and a reference based on TextEncoder must agree on every literal.
import { describe, expect, test } from "vitest";
import * as kit from "wirefault";
import {
  getByteLength,
  pickRandom,
  SCRIPT_NAMES,
  createRandom,
  generateTextOfBytes,
} from "../src/testing/samples.ts";
import { compile, type Compiler, COMPILERS, toStringLiteral } from "../src/testing/compile.ts";

const random = createRandom(20270102);
const createRange = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);

function generateTextsNearSizes(...sizes: number[]) {
  return sizes.flatMap((size) =>
    SCRIPT_NAMES.flatMap((script) =>
      [-2, -1, 0, 0, 1, 1, 2].map((offset) => generateTextOfBytes(random, script, size + offset)),
    ),
  );
}

function insertEachLowCharacter(generateText: () => string) {
  return createRange(0, 0xa1).map((unit) => {
    const characters = Array.from(generateText());
    characters.splice(random(characters.length + 1), 0, String.fromCharCode(unit));
    return characters.join("");
  });
}

const generateShortText = () => generateTextOfBytes(random, pickRandom(random, SCRIPT_NAMES), random(100));
// The fast paths for short strings count characters, so these lengths are their boundary values.
const repeatCharacters = (...counts: number[]) =>
  counts.flatMap((count) => ["a", "ş", "部", "😀"].map((character) => character.repeat(count)));
const generateCode = (length: number) =>
  `A${createRange(2, length)
    .map(() => pickRandom(random, Array.from("ABMZ059_")))
    .join("")}`;

const TEXT_RULES = [
  {
    name: "publicMessage",
    accepts: kit.isPublicMessage,
    limit: 1024,
    hasValidCharacters: (text: string) => text !== "" && !/\p{Cc}/u.test(text),
    texts: [
      "",
      ...generateTextsNearSizes(1024, 1024, 512, 3),
      ...insertEachLowCharacter(generateShortText),
      ...repeatCharacters(128, 255, 256, 257, 258, 341, 342, 512, 513, 1024, 1025),
      `${"a".repeat(1000)}\n`,
    ],
  },
  {
    name: "closeReason",
    accepts: kit.isCloseReason,
    limit: 123,
    hasValidCharacters: (text: string) => !/\p{Cc}/u.test(text.replaceAll("\t", "")),
    texts: [
      "",
      ...generateTextsNearSizes(123, 123, 123, 60, 999),
      ...insertEachLowCharacter(generateShortText),
      ...repeatCharacters(15, 30, 31, 32, 41, 42, 61, 62),
    ],
  },
  {
    name: "errorCode",
    accepts: kit.isErrorCode,
    limit: 64,
    hasValidCharacters: (text: string) => /^[A-Z][A-Z0-9_]*$/.test(text),
    texts: [
      "",
      ...createRange(1, 70).map(generateCode),
      ...generateTextsNearSizes(64),
      ...insertEachLowCharacter(() => generateCode(1 + random(63))),
      ...createRange(0x20, 0x7e).map((unit) => String.fromCharCode(unit)),
      ...createRange(1, 63).map(
        (length) => `${generateCode(length)}${pickRandom(random, ["a", "İ", "Ａ", "😀", "-"])}`,
      ),
    ],
  },
];

const Api = kit.defineErrors({ GONE: { message: "The entry's own." } });
TEXT_RULES.push({
  ...TEXT_RULES[0]!,
  name: "Api.GONE.withMessage",
  accepts: ((text: never) => Api.GONE.withMessage(text).message === text) as typeof kit.isPublicMessage,
});

async function getDiagnostics(compiler: Compiler, name: string, literals: string[]) {
  const imports = "clientCloseCode, closeCode, closeReason, defineErrors, errorCode, publicMessage";
  const source = [
    `import { ${imports} } from "wirefault"; const Api = defineErrors({ GONE: { message: "Gone." } });`,
    ...literals.map((value) => `${name}(${value});`),
  ];
  const { diagnostics } = await compile(compiler, source.join("\n"));
  for (const { text } of diagnostics) expect(text).toMatch(/Invalid<"/);
  return new Map(diagnostics.map(({ line, text }) => [line - 2, text]));
}

describe.concurrent.each(COMPILERS)("TypeScript %s", (compiler) => {
  test.each(TEXT_RULES)(
    "$name agrees to the byte",
    async ({ name, accepts, limit, hasValidCharacters, texts }) => {
      const diagnostics = await getDiagnostics(compiler, name, texts.map(toStringLiteral));
      const expected = texts.map((text) => ({
        text,
        ok: hasValidCharacters(text) && getByteLength(text) <= limit,
      }));
      expect(texts.length).toBeGreaterThan(300);
      expect(texts.map((text, i) => ({ text, ok: !diagnostics.has(i) }))).toEqual(expected);
      expect(texts.map((text) => ({ text, ok: accepts(text) }))).toEqual(expected);

      const tooLong = texts.flatMap((text, i) =>
        hasValidCharacters(text) && getByteLength(text) > limit ? [{ text, i }] : [],
      );
      for (const { text, i } of tooLong) {
        expect(diagnostics.get(i)).toContain(`is ${getByteLength(text)} bytes; the limit is ${limit}`);
      }
    },
  );

  test("defineText agrees to the byte, at limits from 1 to 4,096 and in every script", async () => {
    const edges = [1, 2, 3, 4, 5, 9, 10, 11, 63, 99, 100, 101, 255, 999, 1000, 1001, 1024, 2048, 4095, 4096];
    const rows = [...edges, ...createRange(1, 10).map(() => 1 + random(4096))].flatMap((maxBytes) =>
      SCRIPT_NAMES.flatMap((script) =>
        [-1, 0, 1].map((offset) => ({
          maxBytes,
          bytes: maxBytes + offset,
          text: generateTextOfBytes(random, script, maxBytes + offset),
        })),
      ),
    );
    const lines = rows.map(
      ({ maxBytes, text }) =>
        `defineText("name", { maxBytes: ${maxBytes} }).literal(${toStringLiteral(text)});`,
    );
    const { diagnostics } = await compile(
      compiler,
      [`import { defineText } from "wirefault";`, ...lines].join("\n"),
    );
    const messages = new Map(
      diagnostics.map(({ line, text }) => [line - 2, /Invalid<"(.*?)">/.exec(text)?.[1] ?? text]),
    );
    const expected = rows.map(({ maxBytes, bytes }) => {
      if (bytes <= maxBytes) return bytes === 0 ? "name is empty" : undefined;
      return expect.stringMatching(
        `^name is (${bytes}${bytes > 4096 ? "|more than 4096" : ""}) bytes; the limit is ${maxBytes}$`,
      );
    });
    expect(rows.map((_, i) => messages.get(i))).toEqual(expected);
    const accepted = rows.map(({ maxBytes, text }) => (kit.defineText as any)("name", { maxBytes }).is(text));
    expect(accepted).toEqual(expected.map((message) => !message));
  });

  const codes = [...createRange(0, 5000), -1000, -3000, 1000.5, 3000.5, 30.5, 3.25, 10000, 30000, 3e21];
  test.each([
    {
      name: "closeCode",
      accepts: kit.isCloseCode,
      valid: [...createRange(1000, 1003), ...createRange(1007, 1014), ...createRange(3000, 4999)],
    },
    { name: "clientCloseCode", accepts: kit.isClientCloseCode, valid: [1000, ...createRange(3000, 4999)] },
  ])("$name agrees from 0 to 5000", async ({ name, accepts, valid }) => {
    const diagnostics = await getDiagnostics(compiler, name, codes.map(String));
    expect(codes.filter((_, i) => !diagnostics.has(i))).toEqual(valid);
    expect(codes.filter((value) => accepts(value))).toEqual(valid);
  });

  test("ByteLength equals TextEncoder's count, across the BMP too", async () => {
    const blocks = createRange(0, 255).filter((block) => block < 9 || block % 32 === 0 || block % 40 === 15);
    const characters = blocks.map((block) =>
      String.fromCharCode(...createRange(block * 256, block * 256 + 255)).replace(/[\ud800-\udfff]/g, "😀"),
    );
    const texts = ["", ...generateTextsNearSizes(16, 100, 2048), "a".repeat(4096), ...characters];
    const lines = texts.map(
      (text, i) => `const n${i}: ${getByteLength(text)} = count(${toStringLiteral(text)});`,
    );
    const { diagnostics } = await compile(
      compiler,
      `import type { ByteLength } from "wirefault";
      declare function count<S extends string>(text: S): [ByteLength<S>] extends [never] ? "never" : ByteLength<S>;
      ${lines.join("\n")}`,
    );
    expect(diagnostics).toEqual([]);
  });
});
