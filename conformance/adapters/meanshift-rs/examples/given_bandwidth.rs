use meanshift_rs::{MeanShift, distance_measure::Euclidean};

fn main() {
    let rows = ndarray::arr2(&[[0.0], [0.1], [5.0], [5.1]]);
    let found = MeanShift::new(Euclidean, Some(1.0)).cluster(rows.view());
    println!("{found:?}");
}
