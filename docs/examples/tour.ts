// What `npm start` runs.
import { runChatDemo } from "./chat/demo.ts";
import { runCheckDemo } from "./check/demo.ts";
import { runContractDemo } from "./contract/demo.ts";
import { runRpcDemo } from "./rpc/demo.ts";
import { runShopDemo } from "./shop/demo.ts";

console.log("== A contract, checked by the compiler\n");
runContractDemo();
console.log("\n== A helper throws, `wirefault check --fix` lists the error, and the client gets its type\n");
runCheckDemo();
console.log("== A shop on Fastify\n");
await runShopDemo();
console.log("\n== The chat contract over a WebSocket\n");
await runChatDemo();
console.log("\n== The same contract over Connect and gRPC\n");
await runRpcDemo();
