//! The weights with which components best imitate a target workload's mix of operations.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::shares::fractions;

/// The share of each kind of operation, written as `0.4,0.3,0.3` or `40,30,30`.
#[derive(Clone, Debug)]
pub struct Operations(pub Vec<f64>);

/// Written as `NAME=OPERATIONS`.
#[derive(Clone, Debug)]
pub struct Component {
    pub name: String,
    pub operations: Operations,
}

pub struct Blend {
    /// One for each component. They add up to 1.
    pub weights: Vec<f64>,
    pub achieved: Operations,
    /// Half the sum of the absolute differences from the target.
    pub error: f64,
}

impl FromStr for Operations {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fractions(text.split(',')).map(Operations)
    }
}

impl FromStr for Component {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, shares) = text.split_once('=').ok_or("expected NAME=SHARE,SHARE,...")?;
        Ok(Component { name: name.trim().to_owned(), operations: shares.parse()? })
    }
}

/// The least error is a linear program, in which a variable bounds each absolute difference.
pub fn solve(target: &Operations, components: &[Component]) -> Result<Blend> {
    for Component { name, operations } in components {
        let (has, wanted) = (operations.0.len(), target.0.len());
        ensure!(
            has == wanted,
            "`{name}` has {has} kinds of operation, but the target has {wanted}"
        );
        let namesakes = components.iter().filter(|other| other.name == *name);
        ensure!(namesakes.count() == 1, "`{name}` is given twice");
    }

    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let weights: Vec<_> = components.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    problem.add_constraint(weights.iter().map(|&weight| (weight, 1.0)), ComparisonOp::Eq, 1.0);
    for (kind, &wanted) in target.0.iter().enumerate() {
        let difference = problem.add_var(0.5, (0.0, 1.0));
        let blended = weights.iter().zip(components).map(|(&w, c)| (w, c.operations.0[kind]));
        for (sign, comparison) in [(1.0, ComparisonOp::Ge), (-1.0, ComparisonOp::Le)] {
            problem.add_constraint(blended.clone().chain([(difference, sign)]), comparison, wanted);
        }
    }
    let solution = problem.solve()?.into_solution().ok().context("the solver stopped early")?;

    let weights: Vec<f64> = weights.iter().map(|&w| solution.var_value(w).abs()).collect();
    let share = |kind| weights.iter().zip(components).map(move |(w, c)| w * c.operations.0[kind]);
    let achieved = Operations((0..target.0.len()).map(|kind: usize| share(kind).sum()).collect());
    Ok(Blend { weights, achieved, error: solution.objective().abs() })
}
