// What is refused. The kinds are those at the end of docs/spec/flat.md.

export class Refusal extends Error {
  constructor(kind, message) {
    super(message);
    this.refusalKind = kind;
  }
}

export const isCount = (value, least = 1) => Number.isInteger(value) && value >= least;
export const isPositive = (value) => Number.isFinite(value) && value > 0;
export const isSeed = (value) =>
  (typeof value === "bigint" || Number.isInteger(value)) && value >= 0 && value < 2n ** 64n;
export const isFiniteTable = (rows) =>
  rows.length > 0 && rows.every((row) => row.every(Number.isFinite));

// MS-PARAMS, BW-PARAMS, KM-PARAMS: takes, for each parameter's name, whether it is in range.
export function checkParameters(inRange) {
  for (const [name, ok] of Object.entries(inRange)) {
    if (!ok) throw new Refusal("invalid_parameter", `${name} is outside its range`);
  }
}

export function checkColumns(rows, columns) {
  if (rows.some((row) => row.length !== columns)) {
    throw new Refusal("dimension_mismatch", `every row must have ${columns} columns`);
  }
}

// MS-INPUT, KM-INPUT
export function checkData(X) {
  if (!X[0]?.length) throw new Refusal("empty_input", "the data has no rows or no columns");
  checkColumns(X, X[0].length);
  if (!isFiniteTable(X)) throw new Refusal("non_finite", "the data holds NaN or an infinity");
}

// MS-RANGE, KM-RANGE: beyond these limits a square could overflow or underflow.
export function checkMagnitude(value) {
  if (value !== 0 && (Math.abs(value) > 1e140 || Math.abs(value) < 1e-140)) {
    throw new Refusal("invalid_input", `${value} is too large or too small to square`);
  }
}

export function checkRange(rows) {
  for (const j of rows[0].keys()) {
    const column = Float64Array.from(rows, (row) => row[j]).sort();
    column.forEach(checkMagnitude);
    for (let i = 1; i < column.length; i++) checkMagnitude(column[i] - column[i - 1]);
  }
}

export function checkFitted(model) {
  if (!model.result) throw new Refusal("not_fitted", "the model has not been fitted");
}

// MS-PREDICT, KM-PREDICT
export function checkNewRows(model, X) {
  checkFitted(model);
  checkData(X);
  checkColumns(X, model.result.centers[0].length);
  checkRange(X);
}
