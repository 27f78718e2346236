//! Answers meanshift-spec's protocol (docs/reference/protocol.md) with the RustyML crate.

mod operations;
#[path = "../../../meanshift_conformance/templates/rust/src/wire.rs"]
mod wire;

use serde_json::{Value, json};

use wire::{Failure, Input};

const FIT: [&str; 5] = ["predict", "fit_first", "fit_predict", "skip_fit", "reload"];
const MEAN_SHIFT: [&str; 5] = ["bandwidth", "max_iter", "tol", "bin_seeding", "cluster_all"];
const KMEANS: [&str; 5] = ["n_clusters", "max_iter", "tol", "n_init", "random_state"];

fn hello() -> Value {
    json!({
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

/// Clears the global seed after a request, even one that panics.
struct SeedGuard;

impl Drop for SeedGuard {
    fn drop(&mut self) {
        rustyml::clear_global_seed();
    }
}

fn run(operation: &str, input: &Input) -> Result<Value, Failure> {
    let _guard = SeedGuard;
    match operation {
        "mean_shift" => operations::mean_shift(input),
        "estimate_bandwidth" => operations::estimate_bandwidth(input),
        "kmeans" => operations::kmeans(input),
        _ => Err(wire::unsupported("no such operation")),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Called from outside a pool, RustyML's matrix products start threads of their own and ignore
    // RAYON_NUM_THREADS. Inside this one, which takes its size from there, they stay in it.
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    wire::serve(hello(), |name, input| pool.install(|| run(name, input)))?;
    Ok(())
}
