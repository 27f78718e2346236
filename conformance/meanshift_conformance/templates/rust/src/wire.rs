//! meanshift-spec's protocol, for any adapter in Rust. It validates nothing.
#![allow(dead_code)] // no adapter needs all of it

use std::io::{self, BufRead, Write};
use std::panic::{catch_unwind, AssertUnwindSafe};

use serde_json::{json, Value};

/// A reply's `error` and `message`.
pub struct Failure(pub &'static str, pub String);

/// For an error that the library returns on purpose. A panic is a crash.
pub fn refused(error: impl ToString) -> Failure {
    Failure("refused", error.to_string())
}

/// For a request that the library has no way to take.
pub fn unsupported(why: impl ToString) -> Failure {
    Failure("unsupported", why.to_string())
}

/// A request's `input`. A table is read as a `Vec<Vec<f64>>`.
pub struct Input<'a>(pub &'a Value);

impl Input<'_> {
    pub fn optional<T: Read>(&self, key: &str) -> Result<Option<T>, Failure> {
        let value = self.0.get(key).filter(|value| !value.is_null());
        value.map(|value| T::read(value, key)).transpose()
    }

    /// A value that the library needs. A request without it is unsupported.
    pub fn required<T: Read>(&self, key: &str) -> Result<T, Failure> {
        let missing = || unsupported(format!("it needs {key}"));
        self.optional(key)?.ok_or_else(missing)
    }
}

pub trait Read: Sized {
    fn read(value: &Value, key: &str) -> Result<Self, Failure>;
}

fn needed<T>(value: Option<T>, form: &str, key: &str) -> Result<T, Failure> {
    value.ok_or_else(|| unsupported(format!("it needs {form} as {key}")))
}

impl Read for f64 {
    fn read(value: &Value, key: &str) -> Result<Self, Failure> {
        let spelt = || value.as_str()?.parse().ok();
        needed(value.as_f64().or_else(spelt), "one number", key)
    }
}

impl Read for bool {
    fn read(value: &Value, key: &str) -> Result<Self, Failure> {
        needed(value.as_bool(), "true or false", key)
    }
}

impl Read for String {
    fn read(value: &Value, key: &str) -> Result<Self, Failure> {
        needed(value.as_str().map(String::from), "a name", key)
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &Value, key: &str) -> Result<Self, Failure> {
        let items = needed(value.as_array(), "a list", key)?;
        items.iter().map(|item| T::read(item, key)).collect()
    }
}

/// A library with unsigned parameters refuses a negative one by its types.
macro_rules! read_integers {
    ($($Integer:ty),*) => {$(
        impl Read for $Integer {
            fn read(value: &Value, key: &str) -> Result<Self, Failure> {
                let wrong = |_| Failure("invalid_parameter", format!("{key} must be unsigned"));
                serde_json::from_value(value.clone()).map_err(wrong)
            }
        }
    )*};
}
read_integers!(usize, u32, u64);

/// Write every float through this or `table`, since `json!` makes `null` of one that is not finite.
pub fn float(value: f64) -> Value {
    match value {
        f64::INFINITY => json!("Infinity"),
        f64::NEG_INFINITY => json!("-Infinity"),
        _ if value.is_nan() => json!("NaN"),
        _ => json!(value),
    }
}

/// Takes a `&Vec<Vec<f64>>`, or the `rows()` of an ndarray.
pub fn table<'a, Row, Float>(rows: impl IntoIterator<Item = Row>) -> Value
where
    Row: IntoIterator<Item = &'a Float>,
    Float: Into<f64> + Copy + 'a,
{
    let write = |row: Row| Value::from_iter(row.into_iter().map(|&value| float(value.into())));
    Value::from_iter(rows.into_iter().map(write))
}

/// Answers requests until standard input ends. `run` takes an operation's name and its input.
pub fn serve(hello: Value, run: impl Fn(&str, &Input) -> Result<Value, Failure>) -> io::Result<()> {
    let mut replies = take_standard_output()?;
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let operation = request["op"].as_str().unwrap_or_default();
        let mut reply = hello.clone();
        if operation == "hello" {
            reply["protocol"] = json!(1);
            reply["spec"] = json!("1.2");
        } else {
            // The panic's own message goes to standard error, which is shown with the failure.
            let call = AssertUnwindSafe(|| run(operation, &Input(&request["input"])));
            reply = match catch_unwind(call) {
                Ok(Ok(output)) => json!({"output": output}),
                Ok(Err(Failure(error, message))) => json!({"error": error, "message": message}),
                Err(_) => json!({"error": "internal", "message": "it panicked"}),
            };
        }
        reply["id"] = request["id"].clone();
        replies.write_all(format!("{reply}\n").as_bytes())?;
        replies.flush()?;
    }
    Ok(())
}

/// Standard output is for replies alone, so what the library prints goes to standard error.
#[cfg(unix)]
fn take_standard_output() -> io::Result<impl Write> {
    use std::os::fd::AsFd;
    unsafe extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and stay so.
    if unsafe { dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(std::fs::File::from(replies))
}

#[cfg(not(unix))]
fn take_standard_output() -> io::Result<impl Write> {
    Ok(io::stdout())
}
