// Real servers: PostgreSQL, MySQL and MongoDB on loopback. Run it with `npm run test:databases`.
import { createRequire } from "node:module";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { sql } from "drizzle-orm";
import { drizzle as drizzleMysql } from "drizzle-orm/mysql2";
import { drizzle as drizzlePostgres } from "drizzle-orm/node-postgres";
import knex from "knex";
import { MongoClient } from "mongodb";
import { createConnection } from "mysql2/promise";
import { expect, onTestFinished, test } from "vitest";
import { toLoggable, toPublicError } from "../index.ts";
import { startMongodb, startMysql } from "../testing/database-servers.ts";
import { getRejection, SECRET } from "../testing/errors.ts";
import { createProject, runProgram } from "../testing/install.ts";
import { startPostgres } from "../testing/postgres.ts";

/** The secret follows each character that could end a quoted value early. */
const VALUE = `${SECRET}'${SECRET}"${SECRET}\\' } - ${SECRET}\n    at ${SECRET} (a.js:1:1)\n\x1b[2J${SECRET}`;
const NUMBER = 987_654_321;

async function expectRedacted(query: PromiseLike<unknown>, ...keptTexts: string[]) {
  const thrown = await getRejection(Promise.resolve(query));
  const wrapper = new Error(`Saving failed: ${thrown.message}`, { cause: thrown });
  for (const error of [thrown, wrapper]) {
    const logged = inspect(toLoggable(toPublicError(error)), { depth: 9 });
    for (const text of [SECRET, String(NUMBER), "\x1b"]) expect(logged).not.toContain(text);
    for (const text of keptTexts) expect(logged).toContain(text);
  }
}

test("MySQL, through mysql2, knex and Drizzle", async () => {
  const uri = await startMysql();
  const connection = await createConnection(uri);
  const builder = knex({ client: "mysql2", connection: uri });
  onTestFinished(async () => {
    await Promise.all([connection.end(), builder.destroy()]);
  });
  await connection.query("create table users (token varchar(200), pin int, unique key by_token (token))");
  const insert = "insert into users values (?, ?)";
  await connection.query(insert, [VALUE, NUMBER]);

  await expectRedacted(connection.query(insert, [VALUE, NUMBER]), "ER_DUP_ENTRY", "users.by_token");
  await expectRedacted(connection.execute(insert, [VALUE, NUMBER]), "ER_DUP_ENTRY", "users.by_token");
  await expectRedacted(connection.query(insert, ["a", VALUE]), "for column 'pin'");
  await expectRedacted(connection.query("select ? from where ?", [NUMBER, VALUE]), "ER_PARSE_ERROR");
  await expectRedacted(
    builder("users").insert({ token: VALUE, pin: NUMBER }),
    "insert into `users` (`pin`, `token`) values (?, ?)",
    "users.by_token",
  );
  await expectRedacted(builder("users").where({ missing: VALUE }), "Unknown column 'missing'");
  await expectRedacted(
    drizzleMysql(connection).execute(sql`insert into users values (${VALUE}, ${NUMBER})`),
    "insert into users values (?, ?)",
    "users.by_token",
  );
});

test("PostgreSQL, through knex, Drizzle and Prisma", { timeout: 600_000 }, async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const url = `postgresql://shop@127.0.0.1:${server.port}/postgres`;
  const database = drizzlePostgres(url);
  const builder = knex({ client: "pg", connection: url });
  onTestFinished(async () => {
    await Promise.all([database.$client.end(), builder.destroy()]);
  });
  await builder.raw('create table "User" (token text constraint by_token primary key, pin int not null)');
  await builder("User").insert({ token: VALUE, pin: NUMBER });

  await expectRedacted(
    database.execute(sql`insert into "User" values (${VALUE}, ${NUMBER})`),
    'insert into "User" values ($1, $2)',
    "23505",
    "by_token",
  );
  await expectRedacted(
    database.execute(sql`select * from "User" where pin = ${VALUE}`),
    "22P02",
    "invalid input syntax for type integer",
  );
  await expectRedacted(
    database.execute(sql.raw(`select '${SECRET}', $$${SECRET}$$, E'\\'${SECRET}', ${NUMBER} from missing`)),
    "from missing",
  );
  await expectRedacted(
    builder("User").where({ pin: VALUE }),
    'select * from "User" where "pin" = $1',
    "22P02",
  );
  await expectRedacted(
    builder.raw(`insert into missing values ('${SECRET}', 1 - ${NUMBER})`),
    'relation "missing"',
  );

  // Prisma's client is generated, so it is installed outside the checkout. The 8.x CLI has no generator for this client.
  const directory = createProject(
    "prisma",
    ...["prisma", "@prisma/client", "@prisma/adapter-pg"].map((name) => `${name}@7.10.1`),
  );
  writeFileSync(
    join(directory, "schema.prisma"),
    `generator client {\n provider = "prisma-client-js"\n output = "./client"\n}\ndatasource db {\n provider = "postgresql"\n}\nmodel User {\n token String @id\n pin Int\n}\n`,
  );
  // Generating a client needs no schema engine, so this path spares its download. Telemetry is off.
  runProgram(
    directory,
    "env",
    "PRISMA_SCHEMA_ENGINE_BINARY=/bin/true",
    "CHECKPOINT_DISABLE=1",
    "npx",
    "prisma",
    "generate",
  );
  const requireFromProject = createRequire(join(directory, "main.js"));
  const prisma = new (requireFromProject("./client").PrismaClient)({
    adapter: new (requireFromProject("@prisma/adapter-pg").PrismaPg)({ connectionString: url }),
  });
  onTestFinished(() => prisma.$disconnect());
  await expectRedacted(
    prisma.user.create({ data: { token: VALUE } }),
    "user.create()",
    "Argument `pin` is missing",
  );
  await expectRedacted(
    prisma.user.create({ data: { token: NUMBER, pin: NUMBER } }),
    "Expected String, provided Int",
  );
  await expectRedacted(
    prisma.user.create({ data: { token: VALUE, pin: NUMBER } }),
    "P2002",
    "Unique constraint failed",
  );
  await expectRedacted(prisma.$queryRaw`select * from "User" where pin = ${VALUE}`, "P2010");
});

test("MongoDB", async () => {
  const client = new MongoClient(await startMongodb());
  onTestFinished(() => client.close());
  const users = client.db("shop").collection("users");
  await users.createIndex({ token: 1, pin: 1 }, { unique: true, name: "by_token" });
  await users.insertOne({ token: VALUE, pin: NUMBER });

  await expectRedacted(users.insertOne({ token: VALUE, pin: NUMBER }), "11000", "index: by_token");
  await expectRedacted(users.insertMany([{ token: VALUE, pin: NUMBER }]), "11000", "index: by_token");
  await expectRedacted(users.updateOne({}, { $inc: { pin: VALUE } as any }), "Cannot increment");
  await expectRedacted(
    users.aggregate([{ $project: { pin: { $toInt: "$token" } } }]).toArray(),
    "Failed to parse number",
  );
});
