// Declaring a route and documenting it, for a contract of 3 codes and one of 3,000.
import { type Contract, defineErrors, handleError } from "wirefault";
import { toOpenApiResponses, transformFastifyRoute } from "wirefault/catalog";
import { declareErrors } from "wirefault/http";
import { declareTrpcErrors } from "wirefault/trpc";
import { addErrorResponses } from "wirefault/zod-openapi";
import { compare, compareSizes, createArray } from "./measure.ts";

const SIZES = [3, 3000];
const onError = (): void => {};
const createContract = (size: number): Contract =>
  defineErrors(
    Object.fromEntries(createArray(size, (i) => [`CODE_${i}`, { message: "No." }] as const)) as never,
  );
const declare = (contract: Contract) => declareErrors(contract, "CODE_0", "CODE_1");
const createDeclaration = (size: number) => declare(createContract(size));

await compareSizes("declareErrors", SIZES, createContract, declare);
await compareSizes("declareTrpcErrors", SIZES, createContract, (contract) =>
  declareTrpcErrors({ contract, onError }, "CODE_0"),
);
await compareSizes("toOpenApiResponses", SIZES, createDeclaration, (declaration) =>
  toOpenApiResponses(declaration),
);
await compareSizes("addErrorResponses", SIZES, createDeclaration, (declaration) =>
  addErrorResponses(declaration, { responses: {} }),
);
await compareSizes("transformFastifyRoute", SIZES, createDeclaration, (onRequest) =>
  transformFastifyRoute({ schema: {}, url: "/", route: { onRequest }, openapiObject: {} }),
);

const error = defineErrors({ SOLD_OUT: { message: "Sold out." } }).SOLD_OUT();
const [plain, observed] = [{ onError }, { onError, onFailure: onError }];
await compare("handleError", [error], {
  "without onFailure": (thrown) => handleError(thrown, plain),
  "with onFailure": (thrown) => handleError(thrown, observed),
});
