// Runs Better Auth in its documented configuration, with seeded users. Arguments: port, user count, password.
import { createServer } from "node:http";
import { betterAuth } from "better-auth";
import { hashPassword } from "better-auth/crypto";
import { getMigrations } from "better-auth/db/migration";
import { toNodeHandler } from "better-auth/node";
import { admin, bearer, username } from "better-auth/plugins";
import Database from "better-sqlite3";

/** @type {string[]} */
const [port, userCount, password] = process.argv.slice(2);
const database = new Database(`${import.meta.dirname}/auth.db`);
database.pragma("journal_mode = WAL");

const auth = betterAuth({
  database,
  baseURL: `http://127.0.0.1:${port}`,
  secret: crypto.randomUUID(),
  emailAndPassword: { enabled: true },
  rateLimit: { enabled: false },
  telemetry: { enabled: false },
  plugins: [username(), bearer(), admin({ adminUserIds: ["id0"] })],
});
await (await getMigrations(auth.options)).runMigrations();

const { internalAdapter } = await auth.$context;
const passwordHash = await hashPassword(password);
for (let index = 0; index < Number(userCount); index++) {
  const [id, name] = [`id${index}`, `user${index}`];
  await internalAdapter.createUser({ id, name, username: name, email: `${name}@example.com` });
  await internalAdapter.linkAccount({ userId: id, accountId: id, providerId: "credential", password: passwordHash });
}
createServer(toNodeHandler(auth)).listen(Number(port), "127.0.0.1");
