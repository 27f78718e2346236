//! Between the protocol's JSON and RustyML's types. Nothing here validates a value.

use ndarray::Array2;
use rustyml::error::Error;
use serde_json::{Value, json};

/// A reply's `error` and `message`.
pub struct Failure(pub &'static str, pub String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::InvalidParameter { .. } => "invalid_parameter",
            Error::EmptyInput(_) => "empty_input",
            Error::NonFinite(_) => "non_finite",
            Error::DimensionMismatch { .. } => "dimension_mismatch",
            Error::NotFitted(_) => "not_fitted",
            Error::InvalidInput(_) => "invalid_input",
            _ => "internal",
        };
        Failure(kind, error.to_string())
    }
}

/// A request's `input`. Each getter gives `None` for an absent key.
pub struct Input<'a>(pub &'a Value);

impl Input<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).and_then(Value::as_bool)
    }

    pub fn float(&self, key: &str) -> Option<f64> {
        self.get(key).map(read_float)
    }

    /// RustyML's integers are unsigned, so its types refuse a negative one.
    pub fn unsigned<T: TryFrom<u64>>(&self, key: &str) -> Result<Option<T>, Failure> {
        let read = |value: &Value| {
            let number = value.as_u64().and_then(|number| number.try_into().ok());
            number.ok_or_else(|| Failure("invalid_parameter", format!("{key} must be unsigned")))
        };
        self.get(key).map(read).transpose()
    }

    pub fn table(&self, key: &str) -> Option<Array2<f64>> {
        let rows = self.get(key)?.as_array()?;
        let columns = rows.first().and_then(Value::as_array).map_or(1, Vec::len);
        let value = |(row, column): (usize, usize)| read_float(&rows[row][column]);
        Some(Array2::from_shape_fn((rows.len(), columns), value))
    }

    pub fn data(&self) -> Array2<f64> {
        self.table("X").expect("every input has X")
    }
}

fn read_float(value: &Value) -> f64 {
    let spelt = || value.as_str()?.parse().ok();
    value.as_f64().or_else(spelt).expect("a float")
}

pub fn write_float(value: f64) -> Value {
    match value {
        f64::INFINITY => json!("Infinity"),
        f64::NEG_INFINITY => json!("-Infinity"),
        _ if value.is_nan() => json!("NaN"),
        _ => json!(value),
    }
}

pub fn write_table(table: &Array2<f64>) -> Value {
    let rows = table.outer_iter();
    Value::from_iter(rows.map(|row| Value::from_iter(row.iter().copied().map(write_float))))
}
