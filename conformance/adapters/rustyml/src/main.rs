//! Answers meanshift-spec's protocol (docs/reference/protocol.md) with the RustyML crate.

mod operations;
mod wire;

use std::io::{self, BufRead, Write};
use std::panic::catch_unwind;

use serde_json::{Value, json};

use wire::{Failure, Input};

const FIT: [&str; 5] = ["predict", "fit_first", "fit_predict", "skip_fit", "reload"];
const MEAN_SHIFT: [&str; 5] = ["bandwidth", "max_iter", "tol", "bin_seeding", "cluster_all"];
const KMEANS: [&str; 5] = ["n_clusters", "max_iter", "tol", "n_init", "random_state"];

fn hello() -> Value {
    json!({
        "protocol": 1,
        "spec": "1.1",
        "name": "RustyML",
        "version": "0.17.0",
        "profile": "rustyml",
        "operations": {
            "mean_shift": ([MEAN_SHIFT, FIT].concat()),
            "estimate_bandwidth": ["quantile", "n_samples", "random_state"],
            "kmeans": ([&KMEANS[..], &FIT, &["global_seed"]].concat()),
        },
    })
}

fn answer(request: &Value) -> Value {
    let operation = match request["op"].as_str() {
        Some("hello") => return hello(),
        Some("mean_shift") => operations::mean_shift,
        Some("estimate_bandwidth") => operations::estimate_bandwidth,
        Some("kmeans") => operations::kmeans,
        _ => return json!({"error": "unsupported", "message": "no such operation"}),
    };
    // The panic's own message goes to standard error, which the runner shows with the failure.
    let outcome = catch_unwind(|| operation(&Input(&request["input"])))
        .unwrap_or_else(|_| Err(Failure("internal", "it panicked".into())));
    rustyml::clear_global_seed();
    match outcome {
        Ok(output) => json!({"output": output}),
        Err(Failure(error, message)) => json!({"error": error, "message": message}),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Called from outside a pool, RustyML's matrix products start threads of their own and ignore
    // RAYON_NUM_THREADS. Inside this one, which takes its size from there, they stay in it.
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let mut reply = pool.install(|| answer(&request));
        reply["id"] = request["id"].clone();
        out.write_all(format!("{reply}\n").as_bytes())?;
        out.flush()?;
    }
    Ok(())
}
