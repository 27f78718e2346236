// Models to bytes and back (MS-SAVE, KM-SAVE). Unlike JSON, V8's format keeps -0 and BigInts.

import { deserialize, serialize } from "node:v8";
import { Refusal, checkFitted } from "./checks.mjs";

const formatOf = (Model) => `${Model.name}, format 1, specification 1.0`;

export function save(model) {
  checkFitted(model);
  const { parameters, result } = model; // The profile is one of the parameters.
  return serialize({ format: formatOf(model.constructor), parameters, result });
}

export function load(Model, bytes) {
  const { format, parameters, result } = deserialize(bytes);
  if (format !== formatOf(Model)) throw new Refusal("model_file", `expected ${formatOf(Model)}`);
  return Object.assign(new Model(parameters), { result });
}
