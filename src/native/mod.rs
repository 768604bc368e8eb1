//! Runs cases as processes of the native build.
