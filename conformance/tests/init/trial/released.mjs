// The adapter that the guide of specification 1.1 taught, with its own loop and no wire.mjs.
import { createInterface } from "node:readline";
import { meanShift } from "./stand_in.mjs";

function answer({ op, input }) {
  if (op === "hello") {
    const operations = { mean_shift: ["bandwidth"] };
    return { protocol: 1, spec: "1.1", name: "my-meanshift", version: "0.1", operations };
  }
  if (!("bandwidth" in input)) return { error: "unsupported", message: "it needs a bandwidth" };
  try {
    // Number() also reads the protocol's "NaN" and "Infinity".
    return { output: meanShift(input.X.map((row) => row.map(Number)), Number(input.bandwidth)) };
  } catch (error) {
    return { error: error instanceof RangeError ? "refused" : "internal", message: error.message };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
}
