// Compiles a valid contract and an invalid one, then raises errors and reads them as a client would.
import { spawnSync } from "node:child_process";
import { decodeError, matchError, toPublicError } from "wirefault";
import { Chat } from "../chat/contract.ts";

function compileFile(file: string): string {
  const flags = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--allowImportingTsExtensions",
    "--module",
    "nodenext",
    "--pretty",
    "false",
  ];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["node_modules/typescript/bin/tsc", ...flags, file],
    {
      encoding: "utf8",
    },
  );
  return status === 0 ? "compiles" : `is rejected:\n${stdout}${stderr}`;
}

export function runContractDemo(): void {
  for (const file of ["docs/examples/chat/contract.ts", "docs/examples/contract/faulty.ts"]) {
    console.log(file, compileFile(file));
  }

  const thrownOnServer = [
    Chat.ROOM_FULL({ data: { room: "lobby", limit: 50 } }),
    new Error("connect ECONNREFUSED postgres://chat:hunter2@db"),
  ];
  for (const thrown of thrownOnServer) {
    const wire = JSON.stringify(toPublicError(thrown, Chat));
    const displayMessage = matchError(decodeError(Chat, JSON.parse(wire)), {
      TEXT_REQUIRED: () => "Type something first.",
      ROOM_FULL: ({ data }) => `All ${data.limit} seats in ${data.room} are taken.`,
      BANNED: () => "Goodbye.",
      unknown: ({ code }) => `Something went wrong (${code}).`,
    });
    console.log(`server sends  ${wire}\nclient shows  ${displayMessage}`);
  }
}
