import { expect, test } from "vitest";
import { mergeResponses } from "./merge-responses.ts";

test("a response that is a $ref gains no sibling member", () => {
  const reference = { $ref: "#/components/responses/Conflict" };
  const declared = { content: { "application/problem+json": { schema: "declared" } } };
  expect(mergeResponses({ 409: reference }, { 404: declared, 409: declared }, (first) => first)).toEqual({
    404: declared,
    409: reference,
  });
});
