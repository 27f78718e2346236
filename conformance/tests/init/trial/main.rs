mod stand_in;
mod wire;

use serde_json::{json, Value};

fn fit(operation: &str, input: &wire::Input) -> Result<Value, wire::Failure> {
    let rows: Vec<Vec<f64>> = input.required("X")?;
    let found = match operation {
        "kmeans" => stand_in::kmeans(&rows, input.required("n_clusters")?),
        "mean_shift" => stand_in::mean_shift(&rows, input.required("bandwidth")?),
        "kernel_mean_shift" => stand_in::kernel_mean_shift(&rows, input.required("bandwidth")?),
        "crash" => Ok((vec![rows[9].clone()], vec![])),
        _ => {
            println!("noise");
            Ok((rows, vec![0]))
        }
    };
    let (centers, labels) = found.map_err(wire::refused)?;
    Ok(json!({"centers": wire::table(&centers), "labels": labels}))
}

fn main() -> std::io::Result<()> {
    let h = ["bandwidth"];
    let operations = json!({"kmeans": ["n_clusters"], "mean_shift": h, "kernel_mean_shift": h});
    let hello = json!({"name": "trial", "version": "0", "operations": operations});
    wire::serve(hello, fit)
}
