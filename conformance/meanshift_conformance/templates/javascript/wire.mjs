// meanshift-spec's protocol, for any adapter in JavaScript. It validates nothing.
import { createInterface } from "node:readline";

// Standard output is for replies alone, so what the library prints goes to standard error.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

const NOT_FINITE = ["NaN", "Infinity", "-Infinity"];
const read = (_, value) => (NOT_FINITE.includes(value) ? Number(value) : value);

function write(_, value) {
  if (ArrayBuffer.isView(value)) return Array.from(value, Number);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** Throw this for a request that the library has no way to take. */
export class Unsupported extends Error {}

/** One number that the library needs. A request without it is unsupported. */
export function number(input, key) {
  if (typeof input[key] !== "number") throw new Unsupported(`it needs one number as ${key}`);
  return input[key];
}

/**
 * Answers requests until standard input ends.
 *
 * `hello` is an object, or makes one from the suite's hello. `run` takes an input and the name of
 * its operation. `isRefusal` tells an error that the library throws on purpose from a crash. By
 * default that is a plain Error, since a TypeError or a RangeError often comes from deeper down.
 */
export async function serve(hello, run, isRefusal = (thrown) => thrown?.constructor === Error) {
  async function answer(request) {
    if (request.op === "hello") {
      return { protocol: 1, spec: "1.2", ...(hello instanceof Function ? hello(request) : hello) };
    }
    try {
      return { output: await run(request.input, request.op) };
    } catch (thrown) {
      if (thrown instanceof Unsupported) return { error: "unsupported", message: thrown.message };
      if (!isRefusal(thrown)) return { error: "internal", message: String(thrown) };
      return { error: thrown.refusalKind ?? "refused", message: thrown.message ?? String(thrown) };
    }
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line, read);
    send(JSON.stringify({ id: request.id, ...(await answer(request)) }, write) + "\n");
  }
}
