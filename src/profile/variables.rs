//! The profile as environment variables, under the names that each PCVS version gave them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Profile;

#[derive(Default)]
struct Variables(BTreeMap<String, String>);

impl Profile {
    /// What setup scripts and custom builds can read.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let mut variables = Variables::default();
        variables.flatten("pcvs", &self.tree);
        variables.add_compilers(self);
        for (name, axis) in &self.criteria {
            let values: Vec<_> = axis.values.iter().map(ToString::to_string).collect();
            let values = values.join(" ");
            variables.set(&format!("pcvs_criterion_{name}_values"), &values);
            variables.set(&format!("pcvs_criterion_iterators_{name}_values"), &values);
            variables.set(&format!("PCVS_CRIT_{}", name.to_uppercase()), &values);
        }
        variables.set("pcvs_machine_nodes", &self.machine.nodes.to_string());
        variables.set("pcvs_machine_cores_per_node", &self.machine.cores_per_node.to_string());
        variables.set("pcvs_validation_pf_name", &self.name);
        variables.0
    }
}

impl Variables {
    fn set(&mut self, name: &str, value: &str) {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.0.insert(name, value.to_owned());
    }

    fn flatten(&mut self, prefix: &str, tree: &Value) {
        match tree {
            Value::Object(entries) => {
                entries.iter().for_each(|(key, it)| self.flatten(&format!("{prefix}_{key}"), it));
            }
            leaf => self.set(prefix, &text_of(leaf)),
        }
    }

    fn add_compilers(&mut self, profile: &Profile) {
        let compilers = &profile.compilers;
        // Old scripts ask for `f77` or `f90` by name, which one Fortran compiler serves.
        let languages = ["cc", "cxx", "fc", "f77", "f90", "f95", "f03", "f08"];
        let by_language = languages.map(|it| compilers.for_language(it).map(|name| (it, name)));
        let by_name = compilers.iter().map(|(name, _)| (name, name));
        for (alias, name) in by_language.into_iter().flatten().chain(by_name) {
            let toolchain = compilers.toolchain(name, &[]);
            let newest = format!("PCVS_CMP_{}", alias.to_uppercase());
            self.set(&format!("pcvs_compiler_commands_{alias}"), toolchain.program);
            self.set(&format!("pcvs_compiler_{alias}_program"), toolchain.program);
            self.set(&format!("pcvs_compiler_{alias}_args"), &toolchain.args.join(" "));
            self.set(&newest, toolchain.program);
            self.set(&format!("{newest}_ARGS"), &toolchain.args.join(" "));
        }
        for (name, compiler) in compilers.iter() {
            for (variable, value) in compiler.envs.iter().filter_map(|env| env.split_once('=')) {
                // Only a shell can give the value of `PATH=$PATH:/opt/bin`.
                if !value.contains('$') {
                    self.set(variable, value);
                }
            }
            for (label, variant) in compilers.shared_variants.iter().chain(&compiler.variants) {
                let args = variant.args.join(" ");
                let newest = format!("PCVS_CMP_{name}_VAR_{label}").to_uppercase();
                self.set(&newest, variant.program.as_deref().unwrap_or(compiler.program()));
                self.set(&format!("{newest}_ARGS"), &args);
                self.set(&format!("pcvs_compiler_{name}_variants_{label}_args"), &args);
                if Some(name) == compilers.for_language("cc") {
                    self.set(&format!("pcvs_compiler_variants_{label}_args"), &args);
                }
            }
        }
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
