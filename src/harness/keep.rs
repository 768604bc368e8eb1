//! C statements that keep a ParTeCL result, or fill an array from the arguments.

use anyhow::{Context, Result};

use super::values::each;
use crate::cases::partecl::{Config, Declared, Probe};

const INDEX: &str = "gpubench_index";

/// One result of the config.
pub struct Keeper<'a> {
    /// Its line in the output.
    pub index: usize,
    pub probe: &'a Probe,
    declared: &'a Declared,
    /// For an array, a C expression.
    size: Option<String>,
}

impl<'a> Keeper<'a> {
    /// Scalars come first, because they may be the sizes of arrays.
    pub fn all(config: &'a Config) -> Result<Vec<Self>> {
        let size_of = |size: &String| {
            let result = config.results.iter().position(|result| result.declared.name == *size);
            let kept = result.map(|index| format!("gpubench_size_result({index})"));
            kept.or_else(|| input_size(config, size))
                .with_context(|| format!("the size `{size}` is not a number, an input or a result"))
        };
        let mut keepers = Vec::new();
        for (index, result) in config.results.iter().enumerate() {
            let is_gathered = result.probe == Probe::Characters;
            let size =
                result.declared.size.as_ref().filter(|_| !is_gathered).map(size_of).transpose()?;
            keepers.push(Keeper { index, probe: &result.probe, declared: &result.declared, size });
        }
        keepers.sort_by_key(|keeper| keeper.size.is_some());
        Ok(keepers)
    }

    pub fn function(&self) -> Option<&str> {
        match self.probe {
            Probe::Variable(_) => None,
            Probe::Returned { function } | Probe::Argument { function, .. } => Some(function),
            Probe::Characters => Some("fputc"),
        }
    }

    /// Replaces what was kept by the value of `expression`, or by what it points to.
    pub fn keep(&self, expression: &str) -> String {
        let index = self.index;
        let keep = match &self.size {
            Some(size) if self.declared.base_type == "char" => {
                let element = format!("gpubench_kept[{INDEX}]");
                each(INDEX, &format!("{INDEX} < {size} && {element}"), &self.keep_one(&element))
            }
            Some(size) => each(
                INDEX,
                &format!("{INDEX} < {size}"),
                &self.keep_one(&format!("gpubench_kept[{INDEX}]")),
            ),
            None if self.declared.is_pointer && self.declared.base_type == "char" => {
                format!("gpubench_keep_text({index}, gpubench_kept);")
            }
            None => self.keep_one(
                "*__builtin_choose_expr(__builtin_classify_type(gpubench_kept) == \
                 __builtin_classify_type(\"\"), gpubench_kept, &gpubench_kept)",
            ),
        };
        format!(
            "{{ __auto_type gpubench_kept = ({expression}) + 0; gpubench_restart({index}); {keep} }}"
        )
    }

    fn keep_one(&self, value: &str) -> String {
        let (index, spelling) = (self.index, self.declared.base_type.as_str());
        match spelling {
            "char" => format!("gpubench_keep_char({index}, {value});"),
            "float" => format!("gpubench_keep_real({index}, (float){value}, 0);"),
            "double" => format!("gpubench_keep_real({index}, {value}, 1);"),
            _ if spelling.starts_with('u') || spelling == "size_t" => {
                format!("gpubench_keep_unsigned({index}, {value});")
            }
            _ => format!("gpubench_keep_integer({index}, {value});"),
        }
    }
}

fn input_size(config: &Config, size: &str) -> Option<String> {
    let given = config.argv_index_of(size).map(|index| format!("gpubench_size_argument({index})"));
    given.or_else(|| size.parse::<u32>().ok().map(|number| number.to_string()))
}

/// The name of each array input, and the statement that fills it.
pub fn array_inputs(config: &Config) -> Vec<(&str, String)> {
    let mut first = (config.last_scalar_index() + 1).to_string();
    let mut fills = Vec::new();
    for Declared { base_type, is_pointer, name, size } in
        config.inputs.iter().map(|input| &input.declared)
    {
        let Some(size) = size.as_ref().and_then(|size| input_size(config, size)) else { continue };
        let value = match base_type.as_str() {
            _ if *is_pointer => "(void *)gpubench_text",
            "char" => "*gpubench_text",
            "float" => "gpubench_float(&gpubench_text)",
            "double" => "gpubench_double(&gpubench_text)",
            _ => "gpubench_integer(&gpubench_text, 64)",
        };
        let fill = format!(
            "const char *gpubench_text = gpubench_argument({first} + {INDEX}); {name}[{INDEX}] = {value};"
        );
        fills.push((name.as_str(), each(INDEX, &format!("{INDEX} < {size}"), &fill)));
        first = format!("{first} + {size}");
    }
    fills
}
