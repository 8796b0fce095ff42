/** Connect's statuses, in the order of their gRPC numbers. */
const STATUSES = [
  "canceled",
  "unknown",
  "invalid_argument",
  "deadline_exceeded",
  "not_found",
  "already_exists",
  "permission_denied",
  "resource_exhausted",
  "failed_precondition",
  "aborted",
  "out_of_range",
  "unimplemented",
  "internal",
  "unavailable",
  "data_loss",
  "unauthenticated",
] as const;

/** The kind of a failure, as one of Connect's 16 names. It decides the gRPC status and the default HTTP status. */
export type Status = (typeof STATUSES)[number];

export function isStatus(value: unknown): value is Status {
  return STATUSES.includes(value as Status);
}

export function getGrpcCode(status: Status): number {
  return STATUSES.indexOf(status) + 1;
}

export function getStatusFromGrpc(grpcCode: number): Status {
  return STATUSES[grpcCode - 1] ?? "unknown";
}

/** True for the statuses that indicate a bug. Errors that have one are reported, and have stack frames. */
export function isInternalStatus(status: Status): boolean {
  return status === "internal" || status === "unknown" || status === "data_loss";
}
