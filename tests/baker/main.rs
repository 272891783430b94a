//! The baker, through its library and its command line. One binary keeps the build quick.

mod golden;
mod support;
