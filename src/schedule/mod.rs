//! Runs the jobs of a plan.
