import { create, createRegistry } from "@bufbuild/protobuf";
import { anyPack, AnySchema, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "vitest";
import { ReplySchema } from "../../docs/examples/rpc/chat_pb.ts";
import { checkResponse, isJsonResponse } from "./check-response.ts";

const OUTPUT_FAILED_MESSAGE = "The response could not be sent.";
const farFuture = create(TimestampSchema, { seconds: 10n ** 15n });

test("checkResponse checks the format that will be sent", () => {
  const types = ["application/json", "application/grpc+json", "application/proto", "application/grpc"];
  expect([
    ...types.map((type) => isJsonResponse(new Headers({ "content-type": type }))),
    isJsonResponse(new Headers()),
  ]).toEqual([true, true, false, false, false]);
  expect(() => checkResponse(TimestampSchema, farFuture, false, {})).not.toThrow();
  expect(() => checkResponse(TimestampSchema, farFuture, true, {})).toThrow(OUTPUT_FAILED_MESSAGE);
});

test("an Any in JSON needs the server's registry, as it does for Connect", () => {
  const packed = anyPack(ReplySchema, create(ReplySchema, { text: "hi" }));
  expect(() =>
    checkResponse(AnySchema, packed, true, { jsonOptions: { registry: createRegistry(ReplySchema) } }),
  ).not.toThrow();
  expect(() => checkResponse(AnySchema, packed, true, {})).toThrow(OUTPUT_FAILED_MESSAGE);
});
