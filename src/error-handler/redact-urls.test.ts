import { expect, test } from "vitest";
import { redactUrls } from "./redact-urls.ts";

test.each([
  ["https://example.com/a?secret", "https://example.com/a"],
  ["://example.com/a?secret", "://example.com/a"],
  ["https://example.com/a#token=secret", "https://example.com/a"],
  ["https://example.com/a#section", "https://example.com/a#section"],
  ["Is it and/or?", "Is it and/or?"],
  ["?key=secret", ""],
])("%s becomes %s", (text, expected) => {
  expect(redactUrls(text)).toBe(expected);
});
