//! Renders a bank as HTML.
