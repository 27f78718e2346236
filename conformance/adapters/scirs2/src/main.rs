//! Answers meanshift-spec's protocol with the scirs2-cluster crate's mean shift.

#[path = "../../../meanshift_conformance/templates/rust/src/wire.rs"]
mod wire;

use scirs2_cluster::meanshift::{MeanShift, MeanShiftOptions, estimate_bandwidth};
use scirs2_core::ndarray::Array2;
use serde_json::{Value, json};

use wire::{Failure, Input, refused, unsupported};

/// The crate's answers turn on the order of a `HashMap` and on unseeded draws. On Linux both are
/// seeded through this function of libc, so replacing it gives the same numbers in every run.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    // SAFETY: the caller gives a buffer of that length.
    unsafe { buffer.write_bytes(1, length) };
    length as isize
}

fn matrix(rows: Vec<Vec<f64>>) -> Result<Array2<f64>, Failure> {
    let shape = (rows.len(), rows.first().map_or(0, Vec::len));
    if rows.iter().any(|row| row.len() != shape.1) {
        return Err(unsupported("a matrix has rows of one length"));
    }
    Ok(Array2::from_shape_fn(shape, |(i, j)| rows[i][j]))
}

fn estimate(input: &Input) -> Result<Value, Failure> {
    let bandwidth = estimate_bandwidth(
        &matrix(input.required("X")?)?.view(),
        input.optional("quantile")?,
        input.optional("n_samples")?,
        input.optional("random_state")?,
    );
    Ok(json!({"bandwidth": wire::float(bandwidth.map_err(refused)?)}))
}

fn fit(input: &Input) -> Result<Value, Failure> {
    let default = MeanShiftOptions::<f64>::default();
    let mut model = MeanShift::new(MeanShiftOptions {
        bandwidth: input.optional("bandwidth")?,
        seeds: input.optional("seeds")?.map(matrix).transpose()?,
        bin_seeding: input.optional("bin_seeding")?.unwrap_or(default.bin_seeding),
        min_bin_freq: input.optional("min_bin_freq")?.unwrap_or(default.min_bin_freq),
        cluster_all: input.optional("cluster_all")?.unwrap_or(default.cluster_all),
        max_iter: input.optional("max_iter")?.unwrap_or(default.max_iter),
        ..default
    });
    model.fit(&matrix(input.required("X")?)?.view()).map_err(refused)?;
    let mut output = json!({
        "centers": wire::table(model.cluster_centers().rows()),
        "labels": model.labels().to_vec(),
        "n_iter": model.n_iter(),
        "bandwidth": model.bandwidth_used().map(wire::float),
    });
    if let Some(rows) = input.optional("predict")? {
        let predicted = model.predict(&matrix(rows)?.view()).map_err(refused)?;
        output["predicted"] = json!(predicted.to_vec());
    }
    Ok(output)
}

fn main() -> std::io::Result<()> {
    let operations = json!({
        "mean_shift": [
            "bandwidth", "seeds", "bin_seeding", "min_bin_freq", "cluster_all", "max_iter", "predict",
        ],
        "estimate_bandwidth": ["quantile", "n_samples", "random_state"],
    });
    let hello = json!({"name": "scirs2-cluster", "version": "0.6.5", "operations": operations});
    wire::serve(hello, |operation, input| match operation {
        "mean_shift" => fit(input),
        _ => estimate(input),
    })
}
