//! Generated suites and workloads.
