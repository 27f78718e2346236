use scirs2_cluster::meanshift::{MeanShiftOptions, mean_shift};
use scirs2_core::ndarray::array;
use std::collections::BTreeSet;

fn main() {
    let rows = array![[0.0, 0.0], [0.0, 10.0]];
    let mut seen = BTreeSet::new();
    for _ in 0..100 {
        let options = MeanShiftOptions { bandwidth: Some(1.0), ..Default::default() };
        seen.insert(mean_shift(&rows.view(), options).unwrap().1.to_vec());
    }
    println!("The labels of 100 equal calls: {seen:?}");
}
