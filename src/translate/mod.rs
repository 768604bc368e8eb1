//! Turns C into text that runs on a device.
