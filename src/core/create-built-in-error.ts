import { BUILT_IN, type BuiltInCode } from "./built-in.ts";
import { createError, type PublicError } from "./public-error.ts";
import { AD_HOC, type Body, ERROR_REPLY, type ErrorRecord } from "./record.ts";

type RecordOverrides = Partial<Omit<ErrorRecord, "body" | "origin">> & { readonly body?: Partial<Body> };

/** Creates an error with a built-in `code`. By default its stage is `action` and it is unreported. */
export function createBuiltInError<E extends PublicError>(
  code: BuiltInCode,
  source?: unknown,
  overrides?: RecordOverrides,
): E {
  const [status, message] = BUILT_IN[code];
  const { stage = "action", body, socket = ERROR_REPLY, http, report = false } = overrides ?? {};
  const defaults = { code, status, message };
  return createError(
    { stage, body: body ? { ...defaults, ...body } : defaults, origin: AD_HOC, socket, http, report },
    source,
  );
}
