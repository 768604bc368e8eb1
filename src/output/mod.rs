//! Shows a run as it happens, and writes its results.
