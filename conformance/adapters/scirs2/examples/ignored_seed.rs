use scirs2_cluster::meanshift::estimate_bandwidth;
use scirs2_core::ndarray::Array2;

fn main() {
    let rows = Array2::from_shape_fn((100, 1), |(i, _)| (i * i) as f64);
    let estimate = || estimate_bandwidth(&rows.view(), None, Some(10), Some(7)).unwrap();
    let first = estimate();
    println!("One seed gives one bandwidth: {}", (0..10).all(|_| estimate() == first));
}
