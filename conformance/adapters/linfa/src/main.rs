//! Answers meanshift-spec's protocol with the linfa-clustering crate's k-means.

#[path = "../../../meanshift_conformance/templates/rust/src/wire.rs"]
mod wire;

use linfa::prelude::{DatasetBase, Fit, Predict};
use linfa_clustering::{KMeans, KMeansInit};
use ndarray::Array2;
use rand_xoshiro::{Xoshiro256Plus, rand_core::SeedableRng};
use serde_json::{Value, json};

use wire::{Failure, Input, refused, unsupported};

fn matrix(rows: Vec<Vec<f64>>) -> Result<Array2<f64>, Failure> {
    let shape = (rows.len(), rows.first().map_or(0, Vec::len));
    if rows.iter().any(|row| row.len() != shape.1) {
        return Err(unsupported("a matrix has rows of one length"));
    }
    Ok(Array2::from_shape_fn(shape, |(i, j)| rows[i][j]))
}

fn fit(_operation: &str, input: &Input) -> Result<Value, Failure> {
    let k = input.required("n_clusters")?;
    let mut parameters = match input.optional("random_state")? {
        Some(seed) => KMeans::params_with_rng(k, Xoshiro256Plus::seed_from_u64(seed)),
        None => KMeans::params(k),
    };
    if let Some(limit) = input.optional("max_iter")? {
        parameters = parameters.max_n_iterations(limit);
    }
    if let Some(tolerance) = input.optional("tol")? {
        parameters = parameters.tolerance(tolerance);
    }
    if let Some(runs) = input.optional("n_init")? {
        parameters = parameters.n_runs(runs);
    }
    if let Some(centers) = input.optional("init")? {
        parameters = parameters.init_method(KMeansInit::Precomputed(matrix(centers)?));
    }
    let data = matrix(input.required("X")?)?;
    let model = parameters.fit(&DatasetBase::from(data.view())).map_err(refused)?;
    let mut output = json!({
        "centers": wire::table(model.centroids().rows()),
        "labels": model.predict(&data).to_vec(), // a model holds no labels
        "inertia": wire::float(model.inertia() * data.nrows() as f64), // it gives the mean
    });
    if let Some(rows) = input.optional("predict")? {
        output["predicted"] = json!(model.predict(&matrix(rows)?).to_vec());
    }
    Ok(output)
}

fn main() -> std::io::Result<()> {
    let keys = ["n_clusters", "max_iter", "tol", "n_init", "init", "random_state", "predict"];
    let hello = json!({"name": "linfa", "version": "0.9.0", "operations": {"kmeans": keys}});
    wire::serve(hello, fit)
}
