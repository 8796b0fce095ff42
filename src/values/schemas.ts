// The schemas are separate from their rules, so that a bundle that uses none of them excludes valibot.
import * as v from "valibot";
import { type ClientCloseCode, getClientCloseCodeIssue } from "./client-close-code.ts";
import { type CloseCode, getCloseCodeIssue } from "./close-code.ts";
import { type CloseReason, getCloseReasonIssue } from "./close-reason.ts";
import { type ErrorCode, getErrorCodeIssue } from "./error-code.ts";
import { type PublicMessage, getPublicMessageIssue } from "./public-message.ts";
import type { Rule } from "./rule.ts";

function createSchema<Input, Brand>(rule: Rule): v.GenericSchema<Input, Brand> {
  return v.pipe(
    v.any(),
    v.rawTransform(({ dataset, addIssue }) => {
      const issue = rule(dataset.value);
      // By default, valibot copies the input into the issue.
      if (issue) addIssue({ message: issue.message, input: undefined, received: typeof dataset.value });
      return dataset.value as Brand;
    }),
  );
}

/** An `ErrorCode` as a valibot schema, which is also a Standard Schema. */
export const ErrorCodeSchema: v.GenericSchema<string, ErrorCode> =
  /* @__PURE__ */ createSchema(getErrorCodeIssue);

/** A `PublicMessage` as a valibot schema, which is also a Standard Schema. */
export const PublicMessageSchema: v.GenericSchema<string, PublicMessage> =
  /* @__PURE__ */ createSchema(getPublicMessageIssue);

/** A `CloseReason` as a valibot schema, which is also a Standard Schema. */
export const CloseReasonSchema: v.GenericSchema<string, CloseReason> =
  /* @__PURE__ */ createSchema(getCloseReasonIssue);

/** A `CloseCode` as a valibot schema, which is also a Standard Schema. */
export const CloseCodeSchema: v.GenericSchema<number, CloseCode> =
  /* @__PURE__ */ createSchema(getCloseCodeIssue);

/** A `ClientCloseCode` as a valibot schema, which is also a Standard Schema. */
export const ClientCloseCodeSchema: v.GenericSchema<number, ClientCloseCode> =
  /* @__PURE__ */ createSchema(getClientCloseCodeIssue);
