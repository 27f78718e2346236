use linfa::prelude::*;
use linfa_clustering::{KMeans, KMeansInit};
use ndarray::array;

fn main() {
    let rows = array![[3.0], [3.0]];
    let parameters = KMeans::params(1).init_method(KMeansInit::Precomputed(array![[0.0]]));
    let model = parameters.max_n_iterations(1).fit(&DatasetBase::from(rows)).unwrap();
    println!("centre {}, inertia {}", model.centroids(), model.inertia());
}
