//! `trundle render`.

use super::output::{refuse, report, warn};
use super::{interrupt, spinner};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use trundle::shot::{Backdrop, FrameRate};
use trundle::{Bake, GltfFilm, PictureSize, RenderOptions, Result, Shot, Viewpoint};

/// The exit status that a shell gives a program stopped by Ctrl+C.
const CANCELLED: u8 = 130;

#[derive(clap::Args)]
pub struct RenderArgs {
    /// A shot, or a .glb or .gltf file
    shot: PathBuf,
    /// What to write: still.png, frames_####.png, a .gif or an .mp4
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The camera to look through [default: the cuts, the first, or else a view of the whole scene]
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Show the whole scene, even if there is a camera
    #[arg(long, conflicts_with = "camera")]
    overview: bool,
    /// Render only this frame [default: the first for a still, and otherwise all]
    #[arg(long, allow_negative_numbers = true)]
    frame: Option<f64>,
    /// Render only these frames
    #[arg(long, num_args = 2, value_names = ["FIRST", "LAST"], allow_negative_numbers = true, conflicts_with = "frame")]
    frames: Option<Vec<f64>>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value_t)]
    size: PictureSize,
    /// What is behind it [default: the shot's own]
    #[arg(long, value_name = "studio|daylight|#RRGGBB")]
    backdrop: Option<Backdrop>,
    /// Write the shot's name, the lens, the timecode and the frame on each picture
    #[arg(long)]
    burn_in: bool,
    /// Blur what moves while the shutter is open
    #[arg(long)]
    motion_blur: bool,
    /// How long that is, of a frame's 360. It turns motion blur on [default: 180]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    shutter: Option<f64>,
    /// Draw the floor's grid and axes
    #[arg(long)]
    grid: bool,
    /// For a glTF, the take to play [default: the first]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// For a glTF, the frame rate, such as 30 or 24000/1001 [default: from the key times]
    #[arg(long)]
    fps: Option<FrameRate>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

enum Source {
    Shot(Box<Bake>),
    Gltf(GltfFilm),
}

pub fn run(args: &RenderArgs) -> Result<ExitCode> {
    let mut options = RenderOptions::default();
    let unnamed = if args.overview { Viewpoint::Overview } else { Viewpoint::FirstCamera };
    options.viewpoint = args.camera.clone().map_or(unnamed, Viewpoint::Camera);
    options.frames = args.frame.map(|frame| [frame; 2]).or_else(|| args.frames.as_deref()?.try_into().ok());
    options.size = args.size;
    (options.backdrop, options.grid, options.burn_in) = (args.backdrop, args.grid, args.burn_in);
    options.shutter = args.shutter.or(args.motion_blur.then_some(RenderOptions::USUAL_SHUTTER));
    let is_gltf = GltfFilm::is_gltf(&args.shot);
    if !is_gltf && (args.animation.is_some() || args.fps.is_some()) {
        return Ok(refuse("--animation and --fps are for a glTF. A shot has its own motion and rate."));
    }
    let source = spinner::during(|tell| {
        tell(format!("Reading {}", args.shot.display()));
        if is_gltf {
            GltfFilm::open(&args.shot, args.animation.as_deref(), args.fps.map(FrameRate::per_second)).map(Source::Gltf)
        } else {
            trundle::bake_cancellable(&Shot::open(&args.shot)?, &spinner::SHOWN)
                .map(Box::new)
                .map(Source::Shot)
                .map_err(|error| error.in_file(&args.shot))
        }
    })?;

    let is_cancelled = Arc::new(AtomicBool::new(false));
    let cancel = is_cancelled.clone();
    interrupt::ask_first(move || cancel.store(true, Ordering::Relaxed));
    let mut meter = Meter::new();
    let progress = |done, total| {
        meter.show(done, total);
        if is_cancelled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let rendered = match source {
        Source::Shot(bake) => bake.render(&args.output, &options, progress),
        Source::Gltf(film) => film.render(&args.output, &options, progress),
    };
    meter.bar.finish_and_clear();
    let Some(written) = rendered? else {
        writeln!(io::stderr(), "Cancelled. {} is unchanged.", args.output.display()).ok();
        return Ok(ExitCode::from(CANCELLED));
    };
    written.warnings.iter().for_each(warn);
    report(args.json, &written, format_args!("Wrote {}: {written}", args.output.display()));
    Ok(ExitCode::SUCCESS)
}

/// Progress, on standard error: a bar on a terminal, and a line for each tenth in a log.
struct Meter {
    bar: ProgressBar,
    tenths: usize,
}

impl Meter {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} frames, {eta} left");
        Self { bar: ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())), tenths: 0 }
    }

    fn show(&mut self, done: usize, total: usize) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        let tenths = 10 * done / total;
        if self.bar.is_hidden() && total > 1 && std::mem::replace(&mut self.tenths, tenths) < tenths {
            writeln!(io::stderr(), "Rendered {done} of {total} frames").ok();
        }
    }
}
