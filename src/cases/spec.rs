//! The `run.cases` key of a Test Expression.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CasesSpec {
    pub file: Option<PathBuf>,
}
