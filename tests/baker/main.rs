//! The baker, through its library and its command line. One binary keeps the build quick.

mod command_line;
mod export;
mod golden;
mod look;
mod paths;
mod playback;
mod pool;
mod rigs;
mod rolling;
mod shot_file;
mod support;
mod throws;
