import type { BodySerializer } from "../../wire/problem.ts";

type Serializer = (value: unknown) => string;

/** The part of Fastify's reply that has the route's compiled response schemas. */
export interface SchemaReplyLike {
  getSerializationFunction(status: string): unknown;
}

/** Returns a serializer that uses the route's response schema, which may be all that omits a private member of an error. */
export function createSchemaSerializer(reply: SchemaReplyLike): BodySerializer {
  return (value, status) => {
    const compiled = [`${status}`, `${Math.trunc(status / 100)}xx`, "default"]
      .map((key) => reply.getSerializationFunction(key))
      .find(Boolean) as Serializer | Partial<Record<string, Serializer>> | undefined;
    // A response with `content` has one function for each media type.
    const serialize =
      typeof compiled === "function" ? compiled : (compiled?.["application/json"] ?? compiled?.["*/*"]);
    return (serialize ?? JSON.stringify)(value);
  };
}
