// Diagnostics, completions and hover text, from the real language service of TypeScript 5.9.
import { join } from "node:path";
import ts from "typescript-5";
import { expect, test } from "vitest";
import { ROOT } from "../src/testing/compile.ts";

const FILE = join(ROOT, "type-tests", "open-in-the-editor.ts");
const PRELUDE = `import * as v from "valibot";
import * as kit from "wirefault";
const Chat = kit.defineErrors({
  /** The room has no seat left. */
  ROOM_FULL: { message: "Room {room} is full.", data: v.object({ room: v.string() }) },
  /** @deprecated Use ROOM_FULL. */
  NO_SEAT: { message: "No seat." },
  BANNED: { message: "Banned." },
});
`;

let text = "";
const service = ts.createLanguageService({
  getCompilationSettings: () => ({
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    types: [],
  }),
  getScriptFileNames: () => [FILE],
  getScriptVersion: (name) => (name === FILE ? text : "1"),
  getScriptSnapshot: (name) =>
    ts.ScriptSnapshot.fromString(name === FILE ? text : (ts.sys.readFile(name) ?? "")),
  getCurrentDirectory: () => ROOT,
  getDefaultLibFileName: (options) => ts.getDefaultLibFilePath(options),
  fileExists: (name) => name === FILE || ts.sys.fileExists(name),
  readFile: (name) => ts.sys.readFile(name),
});

/** Opens `source`, and returns the offset of the cursor, which is marked with ¦. */
function openFile(source: string): number {
  text = PRELUDE + source.replace("¦", "");
  return PRELUDE.length + source.indexOf("¦");
}

const getSpanText = ({
  start = 0,
  length = 0,
}: {
  start?: number | undefined;
  length?: number | undefined;
}) => text.slice(start, start + length);

function getCompletions(source: string): string[] {
  const result = service.getCompletionsAtPosition(FILE, openFile(source), {
    includeCompletionsWithInsertText: true,
  });
  return result?.entries.map(({ name }) => name) ?? [];
}

test.each([
  [
    "message",
    `message: "Room {rom} holds {limit} people.", status: "resource_exhausted", data: v.object({ room: v.string(), limit: v.number() })`,
  ],
  ["status", `message: "x", status: "NotFound"`],
  ["httpStatus", `message: "x", httpStatus: 200`],
  ["data", `message: "x", data: v.object({ at: v.date() })`],
  ["code", `message: "x", close: { code: 1006, reason: "r" }`],
  ["reason", `message: "x", close: { code: 4000, reason: "{by}" }`],
  ["staus", `message: "x", staus: "aborted"`],
])("the diagnostic spans only %s", (name, fields) => {
  openFile(`kit.defineErrors({ VALID: { message: "Fine." }, INVALID: { ${fields} } });`);
  expect(service.getSemanticDiagnostics(FILE).map(getSpanText)).toEqual([name]);
});

test.each([
  `kit.defineErrors({ A: { message: "Room {rom} holds {limit} people.", status: "resource_exhausted", data: v.object({ room: v.string(), limit: v.number() }) } });`,
  `kit.defineMessages(Chat, { ROOM_FULL: "{rom} odası dolu.", NO_SEAT: "Yer yok.", BANNED: "Yasak." });`,
])("the diagnostic for a placeholder typo has at most 400 characters (%#)", (source) => {
  openFile(source);
  const messages = service
    .getSemanticDiagnostics(FILE)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  expect(messages).toEqual([
    expect.stringContaining("is not assignable to type 'Invalid<\"placeholder {rom} is not a key of data"),
  ]);
  expect(messages[0]!.length).toBeLessThanOrEqual(400);
});

test.each([
  "Chat",
  `kit.pickErrors(Chat, "ROOM_FULL", "NO_SEAT")`,
  `kit.mergeErrors(Chat, kit.defineErrors({ OTHER: { message: "x" } }))`,
  `kit.pickErrors(kit.mergeErrors(kit.pickErrors(Chat, "ROOM_FULL"), Chat), "ROOM_FULL", "NO_SEAT")`,
  `kit.operation(Chat, () => 1).contract`,
])("JSDoc, @deprecated and go-to-definition are preserved by %s", (contract) => {
  const cursor = openFile(`const Errors = ${contract};\nErrors.NO_SEAT();\nErrors.ROOM_¦FULL;`);
  expect(ts.displayPartsToString(service.getQuickInfoAtPosition(FILE, cursor)?.documentation)).toBe(
    "The room has no seat left.",
  );
  expect(
    new Set(
      service
        .getDefinitionAtPosition(FILE, cursor)
        ?.map(({ fileName, textSpan }) => `${fileName}:${textSpan.start}`),
    ),
  ).toEqual(new Set([`${FILE}:${text.indexOf("ROOM_FULL: {")}`]));
  expect(
    service
      .getSuggestionDiagnostics(FILE)
      .filter((diagnostic) => diagnostic.reportsDeprecated)
      .map(getSpanText),
  ).toContain("NO_SEAT");
});

const FIELDS = ["close", "common", "data", "deprecated", "description", "httpStatus", "message", "status"];

test.each([
  [`kit.defineErrors({ A: { ¦ } });`, FIELDS],
  [`kit.defineErrors({ bad: { ¦ } });`, FIELDS],
  [`kit.defineErrors({ A: { message: "{x}", ¦ } });`, FIELDS.filter((name) => name !== "message")],
  [`kit.defineErrors({ A: { message: "x", close: { ¦ } } });`, ["code", "reason"]],
  [`Chat.¦`, ["BANNED", "NO_SEAT", "ROOM_FULL"]],
  [`Chat.ROOM_FULL({ ¦ });`, ["cause", "data", "retryAfterMs", "violations"]],
  [`kit.matchError(kit.decodeError(Chat, null), { ¦ });`, ["BANNED", "NO_SEAT", "ROOM_FULL", "unknown"]],
])("%s offers only the valid keys", (source, names) => {
  expect(getCompletions(source).sort()).toEqual(names);
});

test("completions offer statuses and missing rows", () => {
  expect(getCompletions(`kit.defineErrors({ A: { message: "x", status: "¦" } });`)).toContain("not_found");
  expect(getCompletions(`kit.defineMessages(Chat, { BANNED: "x", ¦ });`)).toEqual(
    expect.arrayContaining(["ROOM_FULL", "INTERNAL"]),
  );
});

test.each([
  "Chat.BANNED",
  "Chat.BANNED()",
  "Chat.BANNED().message",
  `kit.errorCode("A")`,
  "kit.clientCloseCode(1000)",
  `kit.defineText("a", { maxBytes: 1 }).fit("")`,
])("no internal key is offered after %s", (value) => {
  const names = getCompletions(`${value}.¦`);
  expect(names.length).toBeGreaterThan(3);
  expect(names.filter((name) => !/^(?:[a-z]\w*|_tag|Symbol)$/.test(name))).toEqual([]);
});

test("each main export has an example in its hover text", () => {
  const withoutExample = ["", "/http", "/websocket", "/protobuf", "/connect", "/catalog"].flatMap((path) => {
    const start = `import * as entry from "wirefault${path}"; entry.`;
    // Schemas, limits and the guards and parsers of the five brands are explained by their constructors.
    const main = getCompletions(`${start}¦`).filter(
      (name) =>
        !/Schema$|^MAX_|^PublicError$|^(?:is|parse)(?:Client)?(?:ErrorCode|PublicMessage|Close)/.test(name),
    );
    expect(main.length).toBeGreaterThan(1);
    return main.filter(
      (name) =>
        !service
          .getQuickInfoAtPosition(FILE, openFile(`${start}¦${name};`))
          ?.tags?.some((tag) => tag.name === "example"),
    );
  });
  expect(withoutExample).toEqual([]);
});

test("the hover text of a declaration has its own codes, and not the whole contract", () => {
  const position = openFile(`import { declareErrors } from "wirefault/http";
const de¦claration = declareErrors(Chat, "BANNED");`);
  const hoverText = ts.displayPartsToString(service.getQuickInfoAtPosition(FILE, position)?.displayParts);
  expect(hoverText).toMatch(/^const declaration: Declaration<\{\s+readonly BANNED: /);
  expect(hoverText).not.toMatch(/ROOM_FULL|NO_SEAT/);
});
