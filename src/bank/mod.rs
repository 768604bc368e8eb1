//! Runs stored in a git repository.
