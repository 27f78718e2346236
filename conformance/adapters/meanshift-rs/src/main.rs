//! Answers meanshift-spec's protocol (docs/reference/protocol.md) with the meanshift-rs crate.

#[path = "../../../meanshift_conformance/templates/rust/src/wire.rs"]
mod wire;

use meanshift_rs::{MeanShift, distance_measure::Euclidean};
use ndarray::Array2;
use serde_json::{Value, json};

use wire::{Failure, Input, refused};

fn fit(_operation: &str, input: &Input) -> Result<Value, Failure> {
    let rows: Vec<Vec<f64>> = input.required("X")?;
    let columns = rows.first().map_or(1, Vec::len);
    let data = Array2::from_shape_fn((rows.len(), columns), |(i, j)| rows[i][j]);
    let mut model = MeanShift::new(Euclidean, input.optional::<f64>("bandwidth")?);
    let (labels, centers) = model.cluster(data.view()).map_err(refused)?;
    Ok(json!({
        "centers": wire::table(&centers),
        "labels": labels,
        "bandwidth": model.bandwidth.map(wire::float),
    }))
}

fn main() -> std::io::Result<()> {
    let operations = json!({"mean_shift": ["bandwidth"]});
    let hello = json!({"name": "meanshift-rs", "version": "0.9.3", "operations": operations});
    wire::serve(hello, fit)
}
