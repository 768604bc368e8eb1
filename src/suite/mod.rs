//! Finds and reads Test Expressions.
