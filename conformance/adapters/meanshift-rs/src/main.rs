//! Answers meanshift-spec's protocol (docs/reference/protocol.md) with the meanshift-rs crate.

use std::io::{self, BufRead};
use std::panic::catch_unwind;

use meanshift_rs::{MeanShift, distance_measure::Euclidean};
use ndarray::Array2;
use serde_json::{Value, json};

fn read_float(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn write_float(value: &f64) -> Value {
    match value.is_finite() {
        true => json!(value),
        false => json!(value.to_string().replace("inf", "Infinity")),
    }
}

fn fit(input: &Value) -> Value {
    let rows = input["X"].as_array().expect("every input has X");
    let columns = rows.first().and_then(Value::as_array).map_or(1, Vec::len);
    let value = |(i, j): (usize, usize)| read_float(&rows[i][j]).expect("a float");
    let data = Array2::from_shape_fn((rows.len(), columns), value);
    let mut model = MeanShift::new(Euclidean, read_float(&input["bandwidth"]));
    match model.cluster(data.view()) {
        Ok((labels, centers)) => {
            let centers = centers.iter().map(|row| row.iter().map(write_float));
            json!({"output": {
                "centers": Value::from_iter(centers.map(Value::from_iter)),
                "labels": labels,
                "bandwidth": model.bandwidth.as_ref().map(write_float),
            }})
        }
        Err(error) => json!({"error": "refused", "message": error.to_string()}),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let mut reply = if request["op"] == "hello" {
            json!({
                "protocol": 1, "spec": "1.1", "name": "meanshift-rs", "version": "0.9.3",
                "operations": {"mean_shift": ["bandwidth"]},
            })
        } else {
            // The panic's own message goes to standard error, which the runner shows.
            catch_unwind(|| fit(&request["input"]))
                .unwrap_or_else(|_| json!({"error": "internal", "message": "it panicked"}))
        };
        reply["id"] = request["id"].clone();
        println!("{reply}");
    }
    Ok(())
}
