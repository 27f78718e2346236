//! The three operations. A key that is absent leaves RustyML's default in place.

use std::{env, fs, process};

use ndarray::Array2;
use rustyml::error::Error;
use rustyml::machine_learning::{self, KMeans, MeanShift};
use serde_json::{Value, json};

use crate::wire::{self, Failure, Input};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::InvalidParameter { .. } => "invalid_parameter",
            Error::EmptyInput(_) => "empty_input",
            Error::NonFinite(_) => "non_finite",
            Error::DimensionMismatch { .. } => "dimension_mismatch",
            Error::NotFitted(_) => "not_fitted",
            Error::InvalidInput(_) => "invalid_input",
            _ => "internal",
        };
        Failure(kind, error.to_string())
    }
}

fn array(rows: Vec<Vec<f64>>) -> Array2<f64> {
    let columns = rows.first().map_or(1, Vec::len);
    Array2::from_shape_fn((rows.len(), columns), |(row, column)| rows[row][column])
}

fn write_table(table: &Array2<f64>) -> Value {
    wire::table(table.rows())
}

/// Does what the keys of every fit ask, and gives the model and the output so far.
/// It is a macro because the two models have these methods in common, but not in one trait.
macro_rules! fit {
    ($Model:ty, $model:expr, $input:expr) => {{
        let (mut model, input): ($Model, &Input) = ($model, $input);
        let mut labels = None;
        if let Some(rows) = input.optional("fit_first")?.map(array) {
            let _ = model.fit(&rows).and_then(|fitted| fitted.predict(&rows));
        }
        if input.optional("fit_predict")? == Some(true) {
            labels = Some(model.fit_predict(&array(input.required("X")?))?);
        } else if input.optional("skip_fit")? != Some(true) {
            model.fit(&array(input.required("X")?))?;
        }
        if input.optional("reload")? == Some(true) {
            let file = env::temp_dir().join(format!("rustyml-adapter-{}", process::id()));
            let path = file.to_string_lossy();
            let saved = model.save_to_path(&path);
            let loaded = saved.and_then(|()| <$Model>::load_from_path(&path));
            let _ = fs::remove_file(&file);
            model = loaded?;
        }
        let predicted = input.optional("predict")?.map(array).map(|rows| model.predict(&rows));
        let output = json!({
            "predicted": predicted.transpose()?.map(|labels| labels.to_vec()),
            "labels": labels.as_ref().or(model.get_labels()).map(|labels| labels.to_vec()),
            "n_iter": model.get_actual_iterations(),
        });
        (model, output)
    }};
}

pub fn mean_shift(input: &Input) -> Result<Value, Failure> {
    let Some(bandwidth) = input.optional("bandwidth")? else {
        return Err(wire::unsupported("it does not estimate its own bandwidth"));
    };
    let mut model = MeanShift::new(bandwidth)?;
    if let Some(max_iter) = input.optional("max_iter")? {
        model = model.with_max_iter(max_iter)?;
    }
    if let Some(tol) = input.optional("tol")? {
        model = model.with_tolerance(tol)?;
    }
    if let Some(bin_seeding) = input.optional("bin_seeding")? {
        model = model.with_bin_seeding(bin_seeding);
    }
    if let Some(cluster_all) = input.optional("cluster_all")? {
        model = model.with_cluster_all(cluster_all);
    }
    let (model, mut output) = fit!(MeanShift, model, input);
    output["centers"] = json!(model.get_cluster_centers().map(write_table));
    output["counts"] = json!(model.get_n_samples_per_center().map(|n| n.to_vec()));
    output["bandwidth"] = wire::float(model.get_bandwidth());
    Ok(output)
}

pub fn estimate_bandwidth(input: &Input) -> Result<Value, Failure> {
    let bandwidth = machine_learning::estimate_bandwidth(
        &array(input.required("X")?),
        input.optional("quantile")?,
        input.optional("n_samples")?,
        input.optional("random_state")?,
    )?;
    Ok(json!({"bandwidth": wire::float(bandwidth)}))
}

pub fn kmeans(input: &Input) -> Result<Value, Failure> {
    if let Some(seed) = input.optional("global_seed")? {
        rustyml::set_global_seed(seed); // until the request is answered
    }
    let default = KMeans::default();
    let n_clusters = input.optional("n_clusters")?;
    let max_iter = input.optional("max_iter")?;
    let mut model = KMeans::new(
        n_clusters.unwrap_or(default.get_n_clusters()),
        max_iter.unwrap_or(default.get_max_iterations()),
        input.optional("tol")?.unwrap_or(default.get_tolerance()),
    )?;
    if let Some(n_init) = input.optional("n_init")? {
        model = model.with_n_init(n_init)?;
    }
    if let Some(random_state) = input.optional("random_state")? {
        model = model.with_random_state(random_state);
    }
    let (model, mut output) = fit!(KMeans, model, input);
    output["centers"] = json!(model.get_centroids().map(write_table));
    output["inertia"] = json!(model.get_inertia().map(wire::float));
    Ok(output)
}
