//! The templates, and how they show numbers.

use anyhow::Result;
use include_dir::{Dir, include_dir};
use minijinja::{AutoEscape, Environment, UndefinedBehavior};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::bank::figure;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/report");

pub fn templates() -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    templates.add_filter("duration", duration);
    templates.add_filter("ratio", ratio);
    templates.add_filter("metric_prefix", metric_prefix);
    templates.add_filter("fragment", |text: &str| {
        utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
    });
    for file in TEMPLATES.files() {
        if let (Some(name), Some(source)) = (file.path().to_str(), file.contents_utf8()) {
            templates.add_template(name, source)?;
        }
    }
    Ok(templates)
}

/// JSON that cannot end the script element that it is in.
pub fn script_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

fn duration(seconds: f64) -> String {
    match seconds {
        0.0 => "0 s".into(),
        ..0.001 => format!("{} µs", figure(seconds * 1e6)),
        ..1.0 => format!("{} ms", figure(seconds * 1e3)),
        ..600.0 => format!("{} s", figure(seconds)),
        _ => format!("{} min", figure(seconds / 60.0)),
    }
}

fn ratio(value: f64) -> String {
    if (0.1..1.0).contains(&value) { format!("{value:.2}×") } else { figure(value) + "×" }
}

fn metric_prefix(value: f64) -> String {
    if value < 1e3 && value.fract() == 0.0 {
        return value.to_string();
    }
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (scale, prefix) = prefixes.into_iter().find(|pair| value >= pair.0).unwrap_or((1.0, ""));
    figure(value / scale) + prefix
}
