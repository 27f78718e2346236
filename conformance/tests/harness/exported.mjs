// A harness for what `export` writes. It follows docs/reference/formats.md, and shares no code with
// the suite. It gets its answers from an adapter, and prints the id of each case that fails.
//
//     node exported.mjs FOLDER COMMAND...

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

const [folder, command, ...words] = process.argv.slice(2);
const cases = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".json") && !name.endsWith(".schema.json"))
  .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));

const depth = (value) => (Array.isArray(value) ? 1 + depth(value[0]) : 0);

// A bound that is nested less deeply than its output applies to each entry in turn.
function near(got, expected, bound = 0) {
  if (!Array.isArray(expected)) return Math.abs(Number(got) - Number(expected)) <= Number(bound);
  const of = (at) => (depth(bound) === depth(expected) ? bound[at] : bound);
  return (
    Array.isArray(got) &&
    got.length === expected.length &&
    expected.every((entry, at) => near(got[at], entry, of(at)))
  );
}

// The answer with the expected numbering, or null if the centres are not the expected ones.
function renumbered(output, centers, bound) {
  const numbers = [];
  for (const got of output.centers) {
    numbers.push(centers.findIndex((one, at) => !numbers.includes(at) && near(got, one, bound)));
  }
  if (numbers.length !== centers.length || numbers.includes(-1)) return null;
  const translated = (labels) => labels?.map((label) => numbers[label] ?? label);
  const counts = output.counts && centers.map((_, at) => output.counts[numbers.indexOf(at)]);
  return { ...output, labels: translated(output.labels), predicted: translated(output.predicted), counts };
}

function agrees(output, expected, tolerance) {
  const { unordered_centers, bandwidth_one_of, levels, angle, ...plain } = expected;
  if (unordered_centers) output = renumbered(output, unordered_centers, tolerance.centers);
  if (!output) return false;
  if (bandwidth_one_of) {
    return bandwidth_one_of.some((one) => near(output.bandwidth, one, tolerance.bandwidth));
  }
  if (levels) {
    const same = (level, at) => agrees(output.levels[at], level, tolerance);
    return output.levels.length === levels.length && levels.every(same);
  }
  if (angle !== undefined && output.angle != null) {
    const turned = (turn) => near(output.angle + turn, angle, tolerance.angle);
    if (![-180, 0, 180].some(turned)) return false;
  }
  return Object.entries(plain).every(([name, value]) => {
    const got = output[name];
    const isSpread = name === "bandwidth" && depth(got) < depth(value);
    return got == null || near(isSpread ? value.map(() => got) : got, value, tolerance[name]);
  });
}

function passes({ expect }, reply) {
  if (reply.error) return reply.error !== "internal" && expect.refusal !== undefined;
  if (expect.refusal === "required") return false;
  return agrees(reply.output, expect.output, expect.tolerance?.float64 ?? {});
}

const requests = [
  { id: 0, op: "hello", protocol: 1, spec: "1.1", profile: null },
  ...cases.map((one, at) => ({ id: at + 1, op: one.operation, input: one.input })),
];
const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
const { stdout } = spawnSync(command, words, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
const replies = stdout.trim().split("\n").slice(1).map(JSON.parse);
const failed = cases.filter((one, at) => !passes(one, replies[at]));
for (const one of failed) console.log(one.id);
console.log(`${cases.length - failed.length} of ${cases.length} pass`);
