//! This is not your library. It lets the adapter run until yours is called. Delete it then.
#![allow(dead_code)]

pub const NAME: &str = "stand-in (not your library)";

type Row = Vec<f64>;
type Found = Result<(Vec<Row>, Vec<usize>), &'static str>;

/// Lloyd's method. Each seed is the row that is farthest from the earlier ones.
pub fn kmeans(rows: &[Row], k: usize) -> Found {
    check(rows)?;
    if k < 1 || k > rows.len() {
        return Err("k must be from 1 to the number of rows");
    }
    let mut centers = vec![rows[0].clone()];
    let mut gaps = vec![f64::INFINITY; rows.len()];
    while centers.len() < k {
        for (gap, row) in gaps.iter_mut().zip(rows) {
            *gap = gap.min(distance(row, &centers[centers.len() - 1]));
        }
        centers.push(rows[least(gaps.iter().map(|gap| -gap))].clone());
    }
    let mut labels = Vec::new();
    for _ in 0..300 {
        let label = |row| least(centers.iter().map(|center| distance(row, center)));
        let nearest: Vec<usize> = rows.iter().map(label).collect();
        if nearest == labels {
            break;
        }
        labels = nearest;
        for (c, center) in centers.iter_mut().enumerate() {
            *center = mean(rows, |i| f64::from(labels[i] == c), center);
        }
    }
    Ok((centers, labels))
}

pub fn mean_shift(rows: &[Row], h: f64) -> Found {
    climb_all(rows, h, |u| f64::from(u <= 1.0))
}

pub fn kernel_mean_shift(rows: &[Row], h: f64) -> Found {
    climb_all(rows, h, |u| (-u * u / 2.0).exp())
}

/// Every row climbs, and joins the first mode that is within half a bandwidth of its own.
fn climb_all(rows: &[Row], h: f64, weight: fn(f64) -> f64) -> Found {
    check(rows)?;
    if !(h > 0.0 && h.is_finite()) {
        return Err("the bandwidth must be positive and finite");
    }
    let (mut centers, mut labels) = (Vec::new(), Vec::new());
    for mut position in rows.iter().cloned() {
        for _ in 0..300 {
            let before = position;
            position = mean(rows, |i| weight(distance(&rows[i], &before) / h), &before);
            if distance(&position, &before) <= h / 1000.0 {
                break;
            }
        }
        let is_near = |center| distance(center, &position) <= h / 2.0;
        let known = centers.iter().position(is_near);
        labels.push(known.unwrap_or(centers.len()));
        if known.is_none() {
            centers.push(position);
        }
    }
    Ok((centers, labels))
}

fn check(rows: &[Row]) -> Result<(), &'static str> {
    let columns = rows.first().map_or(0, Vec::len);
    let is_whole = |row: &Row| row.len() == columns && row.iter().all(|x| x.is_finite());
    if columns == 0 || !rows.iter().all(is_whole) {
        return Err("X must be a table of finite numbers");
    }
    Ok(())
}

fn mean(rows: &[Row], weight: impl Fn(usize) -> f64, otherwise: &Row) -> Row {
    let weights: Vec<f64> = (0..rows.len()).map(weight).collect();
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return otherwise.clone();
    }
    let sum = |j: usize| -> f64 { rows.iter().zip(&weights).map(|(row, w)| w * row[j]).sum() };
    (0..otherwise.len()).map(|j| sum(j) / total).collect()
}

fn distance(a: &Row, b: &Row) -> f64 {
    let squares = a.iter().zip(b).map(|(x, y)| (x - y) * (x - y));
    squares.sum::<f64>().sqrt()
}

fn least(values: impl Iterator<Item = f64>) -> usize {
    let found = values.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    found.map_or(0, |(at, _)| at)
}
