//! Expands Test Expressions and a profile into jobs.
