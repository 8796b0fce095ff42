// A source line that ends in `//! substring` must have a diagnostic that contains it. No other line may have one.
import type { Diagnostic } from "./compile.ts";

/** Returns every difference between `diagnostics` and the `//!` comments in `files`. */
export function diffDiagnostics(files: Record<string, string>, diagnostics: Diagnostic[]): string[] {
  const expected = new Map<string, string>();
  for (const [file, source] of Object.entries(files)) {
    source.split("\n").forEach((text, i) => {
      const substring = / \/\/! (.+)$/.exec(text)?.[1];
      if (substring) expected.set(`${file}:${i + 1}`, substring);
    });
  }
  const unexpected = diagnostics.flatMap(({ file, line, text }) => {
    const location = `${file}:${line}`;
    const substring = expected.get(location);
    expected.delete(location);
    return substring && text.includes(substring) && !text.includes("excessively deep")
      ? []
      : `${location} has an unexpected diagnostic: ${text.slice(0, 900)}`;
  });
  return [
    ...unexpected,
    ...Array.from(
      expected,
      ([location, substring]) => `${location} lacks the expected diagnostic: ${substring}`,
    ),
  ];
}
