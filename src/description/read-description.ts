// Parses a stored description into entries, ignoring unknown members. It uses no schema library, as browsers run it.
import { parseTemplate } from "../contract/template.ts";
import type { DataKey, Entry, PicklistOption, Template, ValueShape } from "../core/entry.ts";
import { MAX_DATA_DEPTH } from "../core/error-data.ts";
import { isStatus } from "../core/status.ts";
import { isErrorCode } from "../values/error-code.ts";
import { isPublicMessage } from "../values/public-message.ts";

type JsonTypes = { string: string; number: number; boolean: boolean; object: Record<string, unknown> };

/** Returns the entries of `json`. Throws a `TypeError` with the path of the first invalid member. */
export function readDescription(json: unknown): Entry[] {
  assertValid(json, "", "object");
  const { version, errors } = json;
  if (typeof version === "number" && version > 2)
    throw new TypeError(`description.version must be 1 or 2, received ${version}; upgrade wirefault`);
  assertValid(version, ".version", "1 or 2", version === 1 || version === 2);
  assertValid(errors, ".errors", "object");
  return Object.entries(errors).map(([code, error], index) => {
    assertValid(code, `.errors key ${index + 1}`, "an error code", isErrorCode(code));
    return readEntry(error, `.errors.${code}`, code);
  });
}

function readEntry(json: unknown, path: string, code: string): Entry {
  assertValid(json, path, "object");
  const { domain, status, httpStatus, message, description, close, library, data } = json;
  assertValid(domain, `${path}.domain`, "string");
  assertValid(status, `${path}.status`, "a status name", isStatus(status));
  assertValid(httpStatus, `${path}.httpStatus`, "number");
  assertValid(message, `${path}.message`, "a public message", isPublicMessage(message));
  if (library !== undefined) assertValid(library, `${path}.library`, "string");
  if (close !== undefined) {
    assertValid(close, `${path}.close`, "object");
    assertValid(close.code, `${path}.close.code`, "number");
  }
  const keys = data === undefined ? undefined : readKeys(data, `${path}.data`, 1);
  return {
    code,
    domain,
    status,
    httpStatus,
    message: readTemplate(message, `${path}.message`, keys),
    description: typeof description === "string" ? description : undefined,
    deprecated: typeof json.deprecated === "string" ? json.deprecated : undefined,
    close: close && {
      code: close.code as never,
      reason: readTemplate(close.reason, `${path}.close.reason`, keys),
    },
    data: keys && { keys, schemas: {}, library, textBytes: 0 },
  };
}

function readTemplate(json: unknown, path: string, keys: DataKey[] | undefined): Template {
  assertValid(json, path, "string");
  try {
    return parseTemplate(json, keys);
  } catch {
    // The error from `parseTemplate` does not name `path`.
    assertValid(json, path, "a template", false);
  }
}

function readKeys(json: unknown, path: string, depth: number): DataKey[] {
  assertValid(json, path, "object");
  return Object.keys(json)
    .sort()
    .map((name) => {
      assertValid(name, `${path} key`, "a name", isPublicMessage(name) && !(name in Object.prototype));
      return { name, ...readValue(json[name], `${path}.${name}`, depth) };
    });
}

function readValue(json: unknown, path: string, depth: number): ValueShape {
  assertValid(json, path, "object");
  const { type, optional, nullable, checks } = json;
  const options = type === "picklist" ? json.options : [];
  const isNested = (type === "array" || type === "object") && depth <= MAX_DATA_DEPTH;
  const isValid =
    isNested || type === "string" || type === "number" || type === "boolean" || type === "picklist";
  assertValid(type, `${path}.type`, "a type name", isValid);
  assertValid(optional, `${path}.optional`, "boolean");
  assertValid(nullable, `${path}.nullable`, "boolean");
  assertValid(
    options,
    `${path}.options`,
    "scalar[]",
    Array.isArray(options) &&
      options.every((item): item is PicklistOption => /string|number|boolean/.test(typeof item)),
  );
  assertValid(
    checks,
    `${path}.checks`,
    "string[]",
    Array.isArray(checks) && checks.every((item) => typeof item === "string"),
  );
  return {
    type: type === "object" ? "struct" : type,
    options: [...options],
    optional,
    nullable,
    checks: [...checks],
    items: type === "array" ? readValue(json.items, `${path}.items`, depth + 1) : undefined,
    keys: type === "object" ? readKeys(json.keys, `${path}.keys`, depth + 1) : undefined,
  };
}

/** Throws unless `isValid` is true or, if that is omitted, `json` has the type `expected`. */
function assertValid<T extends keyof JsonTypes>(
  json: unknown,
  path: string,
  expected: T,
): asserts json is JsonTypes[T];
function assertValid(json: unknown, path: string, expected: string, isValid: boolean): asserts isValid;
function assertValid(json: unknown, path: string, expected: string, isValid?: boolean): void {
  const type = json === null ? json : Array.isArray(json) ? "array" : typeof json;
  if (!(isValid ?? type === expected))
    throw new TypeError(`description${path} must be ${expected}, received ${type}`);
}
