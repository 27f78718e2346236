use meanshift_rs::{MeanShift, distance_measure::Euclidean};

fn main() {
    let first = ndarray::arr2(&[[0.0], [1.0], [2.0], [3.0], [20.0], [21.0], [22.0], [23.0]]);
    let second = &first + 100.0;
    let mut model = MeanShift::new(Euclidean, None);
    println!("first: {}", model.cluster(first.view()).is_ok());
    println!("second: {}", model.cluster(second.view()).is_ok());
}
