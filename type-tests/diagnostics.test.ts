// A line that ends in `//! message` must have a diagnostic that contains that message. No other line may have one.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile, COMPILERS } from "../src/testing/compile.ts";
import { diffDiagnostics } from "../src/testing/diff-diagnostics.ts";

const directory = new URL("compile-errors/", import.meta.url);
const files = Object.fromEntries(
  readdirSync(directory).map((name) => [name, readFileSync(new URL(name, directory), "utf8")]),
);
files["huge.ts"] =
  `import { closeReason, defineErrors, errorCode, HandshakeRejection, publicMessage } from "wirefault";
publicMessage("${"a".repeat(100_000)}"); //! public message is more than 4096 bytes; the limit is 1024
closeReason("${"😀".repeat(100_000)}"); //! close reason is more than 4096 bytes; the limit is 123
errorCode("${"A".repeat(100_000)}"); //! error code is more than 4096 bytes; the limit is 64
HandshakeRejection.rejected(403, "A", "a", { headers: { "Set-Cookie": "${"a".repeat(4096)}" } });
HandshakeRejection.rejected(403, "A", "a", { headers: { "Set-Cookie": "${"a".repeat(4097)}" } }); //! must be 1 to 4096 characters
defineErrors({ A: { message: "${"ş".repeat(513)}" } }); //! public message is 1026 bytes; the limit is 1024
defineErrors({ A: { message: "${"{{".repeat(512)}" } });
defineErrors({ A: { message: "${"{{".repeat(50_000)}" } }); //! public message is more than 4096 bytes`;

test.concurrent.each(COMPILERS)(
  "each diagnostic has the expected message and line on TypeScript %s",
  async (compiler) => {
    const { diagnostics } = await compile(compiler, files);
    expect(diffDiagnostics(files, diagnostics)).toEqual([]);
  },
);

test.concurrent.each(COMPILERS)(
  "the same holds with exactOptionalPropertyTypes on TypeScript %s",
  async (compiler) => {
    const options = { exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true };
    expect(diffDiagnostics(files, (await compile(compiler, files, options)).diagnostics)).toEqual([]);
  },
);
