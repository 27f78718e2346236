use meanshift_rs::{MeanShift, distance_measure::Euclidean};

fn main() {
    let columns = ndarray::arr2(&[[0.0, 1.0, 5.0], [0.0, 2.0, 6.0]]);
    let copy = columns.t().as_standard_layout().into_owned();
    for (name, rows) in [("copy", copy.view()), ("view", columns.t())] {
        let found = MeanShift::new(Euclidean, None).cluster(rows);
        println!("{name}: {}", found.is_ok());
    }
}
