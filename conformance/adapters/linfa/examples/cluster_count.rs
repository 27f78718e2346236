use linfa::prelude::*;
use linfa_clustering::KMeans;
use ndarray::array;

fn main() {
    let rows = array![[0.0], [1.0], [2.0], [100.0], [101.0], [200.0]];
    let model = KMeans::params(3).fit(&DatasetBase::from(rows.view())).unwrap();
    println!("labels {}, cluster_count {}", model.predict(&rows), model.cluster_count());
}
