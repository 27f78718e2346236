use scirs2_cluster::meanshift::{MeanShiftOptions, mean_shift};
use scirs2_core::ndarray::Array2;

fn main() {
    // Two tight groups in five columns, twelve bandwidths apart.
    let rows = Array2::from_shape_fn((4, 5), |(i, _)| [0.48, 0.49, 6.0, 6.01][i]);
    let options =
        MeanShiftOptions { bandwidth: Some(1.0), bin_seeding: true, ..Default::default() };
    println!("{}", mean_shift(&rows.view(), options).unwrap().1);
}
