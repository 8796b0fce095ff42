import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import * as kit from "../index.ts";
import { getByteLength, SCRIPT_NAMES, createRandom, generateTextOfBytes } from "../testing/samples.ts";

const untyped = kit as any;

function validateWithEachApi(brand: string, value: unknown) {
  const parsed = untyped[`parse${brand}`](value);
  const schema = untyped[`${brand}Schema`];
  let thrown;
  try {
    expect(untyped[brand[0]!.toLowerCase() + brand.slice(1)](value)).toBe(value);
  } catch (error) {
    thrown = error;
  }
  return {
    parsed,
    thrown,
    is: untyped[`is${brand}`](value),
    valibot: v.safeParse(schema, value),
    standard: schema["~standard"].validate(value),
  };
}

const random = createRandom(1);
const generateTexts = (bytes: number) =>
  SCRIPT_NAMES.map((script) => generateTextOfBytes(random, script, bytes));
const nonStrings = [undefined, null, 1, ["A"], { toString: () => "A" }];
const unpairedSurrogates = ["\ud800", "a\udfff", "\udc00\ud800", "\udc00\udc00", "😀\ud83d", "\ud83d😀"];

describe.each([
  {
    brand: "ErrorCode",
    valid: ["A", "Z9_", "A".repeat(64)],
    invalid: {
      type: nonStrings,
      length: ["A".repeat(65)],
      grammar: ["", "a", "_A", "1A", "A-B", "Aa", "aA", "Aİ"],
      control: ["A\n", "\nA"],
    },
  },
  {
    brand: "PublicMessage",
    valid: [" ", "~\xa0\ufffd", ...generateTexts(1024), "部".repeat(341)],
    invalid: {
      type: nonStrings,
      empty: [""],
      length: [...generateTexts(1025), "部".repeat(342), "部".repeat(1024)],
      control: ["\0", "a\tb", "a\n", "\na", "\x1f", "\x7f", "\x9f", "😀\n"],
      surrogate: unpairedSurrogates,
    },
  },
  {
    brand: "CloseReason",
    valid: ["", "a\tb", "😀\t", ...generateTexts(123), "部".repeat(41)],
    invalid: {
      type: nonStrings,
      length: [...generateTexts(124), "部".repeat(42)],
      control: ["\b", "a\n", "\na", "\x85", "😀\r"],
      surrogate: unpairedSurrogates,
    },
  },
  {
    brand: "CloseCode",
    valid: [1000, 1003, 1007, 1014, 3000, 4999],
    invalid: { range: [999, 1004, 1005, 1006, 1015, 2999, 5000, 1000.5, NaN, "1000", 1000n, null] },
  },
  {
    brand: "ClientCloseCode",
    valid: [1000, 3000, 4999],
    invalid: { range: [999, 1001, 1011, 2999, 5000, 3000.5, "3000"] },
  },
])("$brand", ({ brand, valid, invalid }) => {
  test("the constructor, guard, parser and schema accept the same values", () => {
    for (const value of valid) {
      expect(validateWithEachApi(brand, value)).toMatchObject({
        is: true,
        parsed: { ok: true, value },
        thrown: undefined,
        valibot: { success: true, output: value },
        standard: { value },
      });
    }
  });

  test.each(Object.entries(invalid))(
    "all four reject by the %s rule, with the same message",
    (rule, values) => {
      for (const value of values as unknown[]) {
        const results = validateWithEachApi(brand, value);
        const { message } = results.parsed.issue;
        expect(message).toContain(brand.replace(/\B[A-Z]/g, " $&").toLowerCase());
        expect(results).toMatchObject({
          is: false,
          parsed: { ok: false, issue: { rule } },
          valibot: { issues: [{ message }] },
          standard: { issues: [{ message }] },
        });
        expect(results.thrown).toEqual(new TypeError(message));
      }
    },
  );

  test("an issue never contains the input", () => {
    const { parsed, thrown, valibot } = validateWithEachApi(brand, "s3cret\n");
    expect(JSON.stringify([parsed, String(thrown), valibot.issues])).not.toContain("s3cret");
  });
});

test("the limits are exported", () => {
  expect([kit.MAX_ERROR_CODE_BYTES, kit.MAX_PUBLIC_MESSAGE_BYTES, kit.MAX_CLOSE_REASON_BYTES]).toEqual([
    64, 1024, 123,
  ]);
});

describe("fitting", () => {
  test("truncates at a code point boundary", () => {
    expect(kit.fitCloseReason("ş".repeat(70))).toBe("ş".repeat(61));
    expect(kit.fitCloseReason(`${"a".repeat(122)}😀`)).toBe("a".repeat(122));
    expect(kit.fitCloseReason(`${"a".repeat(119)}😀b`)).toBe(`${"a".repeat(119)}😀`);
    expect(kit.fitPublicMessage("a".repeat(10_000_000))).toBe("a".repeat(1024));
  });

  test("replaces invalid characters", () => {
    expect(kit.fitPublicMessage("a\r\n\tb\ud800\udbff")).toBe("a   b\ufffd\ufffd");
    expect(kit.fitCloseReason("a\r\n\tb\udc00")).toBe("a  \tb\ufffd");
  });

  test("returns a default for an empty string or null", () => {
    expect([kit.fitPublicMessage(""), untyped.fitPublicMessage(null)]).toEqual([
      "The request failed.",
      "The request failed.",
    ]);
    expect([kit.fitCloseReason(""), untyped.fitCloseReason(null)]).toEqual(["", ""]);
  });

  const characters = fc.constantFrom("a", "ş", "部", "😀", "\n", "\t", "\x85", "\ud83d", "\ude00");
  const anyText = fc.oneof(
    fc.string({ unit: characters, minLength: 1, maxLength: 700, size: "max" }),
    fc.string({ unit: "binary", minLength: 1, maxLength: 60, size: "max" }),
  );

  test.each([
    { fit: kit.fitPublicMessage, is: kit.isPublicMessage, limit: 1024, control: /\p{Cc}/u },
    { fit: kit.fitCloseReason, is: kit.isCloseReason, limit: 123, control: /(?!\t)\p{Cc}/u },
  ])(
    "to $limit bytes matches a reference implementation for any string",
    async ({ fit, is, limit, control }) => {
      await fc.assert(
        fc.property(anyText, (text) => {
          let expected = "";
          let size = 0;
          for (const character of text) {
            const sanitized = control.test(character)
              ? " "
              : /\p{Cs}/u.test(character)
                ? "\ufffd"
                : character;
            if ((size += getByteLength(sanitized)) > limit) break;
            expected += sanitized;
          }
          expect(fit(text)).toBe(expected);
          expect(is(expected)).toBe(true);
          expect(is(text)).toBe(text === expected);
        }),
        { seed: 1, numRuns: 500 },
      );
    },
  );
});

test("a string whose length exceeds the limit is not scanned", () => {
  expect(kit.parsePublicMessage("\n".repeat(1025))).toMatchObject({ issue: { rule: "length" } });
});
