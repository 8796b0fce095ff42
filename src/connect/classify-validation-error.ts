// Classifies errors of `@connectrpc/validate` by structure, so that the package need not be installed.
import type { DescMessage } from "@bufbuild/protobuf";
import type { FrameworkError } from "../error-handler/framework-error.ts";
import type { ForeignError } from "../core/foreign-error.ts";
import { type FailedCheck, type PathSegment, createViolations } from "../validation/create-violations.ts";

/** A segment of protobuf-es's `Path`: a field, a oneof, an array index or a map key. */
interface PathStep {
  readonly kind: string;
  readonly name?: string;
  readonly index?: number;
  readonly parent?: DescMessage;
}

interface RuleViolation {
  readonly field: readonly PathStep[];
  /** Such as `string.min_len` or `required`. */
  readonly ruleId: string;
  readonly message: string;
}

const INVALID_ARGUMENT = 3;

export function classifyValidationError(
  thrown: ForeignError,
  requestSchema: DescMessage,
): FrameworkError | undefined {
  if (thrown.name !== "ConnectError" || thrown.code !== INVALID_ARGUMENT) return undefined;
  const details = thrown.details as readonly { readonly desc?: DescMessage }[];
  if (!details.some(({ desc }) => desc?.typeName === "buf.validate.Violations")) return undefined;
  const { violations } = (thrown.cause ?? {}) as { readonly violations?: readonly RuleViolation[] };
  if (!violations) return undefined;
  // The service's own clients may validate too. A violation in another message type is a server bug.
  const rejectedSchema = violations.find(({ field }) => field[0]?.parent)?.field[0]?.parent;
  if (rejectedSchema && rejectedSchema.typeName !== requestSchema.typeName) return undefined;
  return {
    status: 400,
    getViolations: (options) => createViolations(violations, toFailedCheck, options),
    innerError: undefined,
  };
}

function toFailedCheck({ field, ruleId, message }: RuleViolation): FailedCheck {
  // A map key comes from the input, and has neither a name nor an index.
  const path = field.map(({ name, index }): PathSegment => name ?? index);
  return { path, check: ruleId.split(".").at(-1), message };
}
