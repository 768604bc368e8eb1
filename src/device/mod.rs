//! Runs translated programs on OpenCL devices and on the host.
