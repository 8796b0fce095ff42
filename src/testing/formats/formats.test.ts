// Each wires.json holds a release's encoded and decoded errors in each wire format. Later releases must decode them identically.
import { readFileSync } from "node:fs";
import { fromBinary } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { errorFromJson } from "@connectrpc/connect/protocol-connect";
import { findTrailerError } from "@connectrpc/connect/protocol-grpc";
import { describe, expect, test } from "vitest";
import { fromConnectError } from "../../connect/index.ts";
import { assertCompatible, type Contract, decodeError, defineErrors, describeErrors } from "../../index.ts";
import { fromStatus, StatusSchema } from "../../protobuf/index.ts";
import { fromTrpcError } from "../../trpc/index.ts";
import { decodeClose } from "../../websocket/index.ts";
import * as first from "./wire-1/contract.ts";
import * as details from "./wire-1-details/contract.ts";
import * as nested from "./wire-1-nested/contract.ts";

const DECODERS: Record<string, (contract: Contract, sent: any) => any> = {
  json: (contract, sent) => decodeError(contract, sent),
  frame: (contract, sent) => decodeError(contract, sent.error),
  close: (contract, sent) => decodeClose(contract, sent),
  problem: (contract, sent) => decodeError(contract, sent),
  status: (contract, sent) => fromStatus(contract, fromBinary(StatusSchema, Buffer.from(sent, "base64"))),
  connect: (contract, sent) =>
    fromConnectError(
      contract,
      errorFromJson(sent, { "content-type": "application/json" }, new ConnectError("unreadable")),
    ),
  trailers: (contract, sent) => fromConnectError(contract, findTrailerError(new Headers(sent))),
  trpc: (contract, sent) => fromTrpcError(contract, { name: "TRPCClientError", shape: sent }),
};

const readFixture = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const Details = defineErrors(details.ENTRIES, details.DOMAIN);
const Nested = defineErrors(nested.ENTRIES, nested.DOMAIN);
const WIRES = Object.keys(DECODERS);

describe.each([
  ["wire-1", defineErrors(first.ENTRIES, first.DOMAIN), WIRES.filter((wire) => wire !== "trpc")],
  ["wire-1-details", Details, WIRES.filter((wire) => wire !== "trpc")],
  ["wire-1-nested", Nested, WIRES],
])("%s", (format, contract, wires) => {
  const fixtures: any[] = JSON.parse(readFixture(`${format}/wires.json`));

  test("the fixtures cover every wire format", () => {
    expect(new Set(fixtures.map(({ wire }) => wire))).toEqual(new Set(wires));
  });

  test.each(fixtures)("$name as $wire still decodes", ({ wire, sent, decoded }) => {
    const error = DECODERS[wire]!(contract, sent);
    expect({ ...error.toJSON(), status: error.status, declared: error.declared }).toEqual(decoded);
  });
});

test.each([
  ["description-1.json", Details],
  ["description-2.json", Nested],
])("%s is accepted, and is written again byte for byte", (file, contract: Contract) => {
  const stored = readFixture(file);
  assertCompatible(JSON.parse(stored), contract);
  expect(`${JSON.stringify(describeErrors(contract), null, 2)}\n`).toBe(stored);
});
