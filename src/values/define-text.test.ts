import * as fc from "fast-check";
import { expect, test } from "vitest";
import { defineText, parseValue } from "../index.ts";
import { SECRET } from "../testing/errors.ts";
import { getByteLength } from "../testing/samples.ts";

const defineUntyped = defineText as (name: unknown, options: unknown) => any;
const Tag = defineText("tag", { maxBytes: 4 });

test("literal, is, parse and the schema apply the same rule", () => {
  expect([Tag.literal("şş"), Tag.is("şş"), Tag.parse("şş"), parseValue(Tag, "şş")]).toEqual([
    "şş",
    true,
    { ok: true, value: "şş" },
    { ok: true, value: "şş" },
  ]);
  for (const [value, rule] of [
    [SECRET, "length"],
    ["", "empty"],
    ["\t", "control"],
    ["\ud800", "surrogate"],
    [1, "type"],
  ]) {
    const issue = { rule, message: expect.stringMatching(/^tag (is|has|must)(?!.*hunter)/) };
    expect([Tag.is(value), Tag.parse(value), Tag["~standard"].validate(value)]).toEqual([
      false,
      { ok: false, issue },
      { issues: [issue] },
    ]);
    expect(() => (Tag.literal as any)(value)).toThrow(TypeError);
  }
});

test("fit returns a valid string at any limit, and is idempotent", async () => {
  const anyText = fc.string({
    unit: fc.constantFrom("a", "ş", "部", "😀", "\n", "\ud800"),
    maxLength: 3000,
    size: "max",
  });
  const property = fc.property(
    fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 4096 })),
    anyText,
    (maxBytes, text) => {
      const Kind = defineUntyped("kind", { maxBytes });
      const fitted = Kind.fit(text);
      expect([Kind.is(fitted), getByteLength(fitted) <= maxBytes, Kind.fit(fitted)]).toEqual([
        true,
        true,
        fitted,
      ]);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 300 });
  expect([Tag.fit("a\nbcde"), Tag.fit(""), Tag.fit(null as any)]).toEqual(["a bc", "?", "?"]);
});

test("an invalid name or maxBytes throws", () => {
  for (const maxBytes of [0, 4097, 1.5, NaN, "5", undefined])
    expect(() => defineUntyped("a", { maxBytes })).toThrow("maxBytes must be an integer from 1 to 4096");
  expect(() => defineUntyped("", { maxBytes: 1 })).toThrow("name is empty");
});
