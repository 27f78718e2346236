// The protocol (docs/reference/protocol.md), for the adapters of npm's libraries. It validates
// nothing.
import { createInterface } from "node:readline";

const NOT_FINITE = ["NaN", "Infinity", "-Infinity"];
const read = (_, value) => (NOT_FINITE.includes(value) ? Number(value) : value);
const write = (_, value) =>
  typeof value === "number" && !Number.isFinite(value) ? String(value) : value;

export class Unsupported extends Error {}

function answer(request, hello, run) {
  if (request.op === "hello") return { protocol: 1, spec: "1.1", ...hello };
  try {
    return { output: run(request.input) };
  } catch (thrown) {
    // A library refuses with a plain Error. A TypeError or a RangeError comes from deeper down.
    const kind = { Unsupported: "unsupported", Error: "refused" }[thrown.constructor.name];
    return { error: kind ?? "internal", message: kind ? thrown.message : String(thrown) };
  }
}

export async function serve(hello, run) {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line, read);
    console.log(JSON.stringify({ id: request.id, ...answer(request, hello, run) }, write));
  }
}
