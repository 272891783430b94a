//! The playhead.

use crate::shot::{FrameRate, Shot};

/// The frame rate and the frame range of what is open.
#[derive(Clone, Copy)]
pub(crate) struct Timebase {
    pub fps: FrameRate,
    pub frames: [f64; 2],
}

impl From<&Shot> for Timebase {
    fn from(shot: &Shot) -> Self {
        Self { fps: shot.fps, frames: shot.frames }
    }
}

pub(crate) struct Playback {
    frame: f64,
    is_playing: bool,
    /// The part of the shot to play, if not all of it.
    range: Option<[f64; 2]>,
    /// The clock's time, in seconds, when the playhead last advanced.
    last_tick: Option<f64>,
}

impl Playback {
    pub fn at_start(timebase: Timebase) -> Self {
        Self { frame: timebase.frames[0], is_playing: false, range: None, last_tick: None }
    }

    /// The moment to draw, which falls between frames during play.
    pub fn moment(&self) -> f64 {
        self.frame
    }

    /// The frame that an edit keys.
    pub fn frame(&self) -> f64 {
        if self.is_playing { self.frame.round() + 0.0 } else { self.frame }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn seek(&mut self, frame: f64) {
        self.frame = frame + 0.0;
    }

    /// The frames that are played.
    pub fn range(&self, timebase: impl Into<Timebase>) -> [f64; 2] {
        let timebase = timebase.into();
        let within = self.range.map(|[first, last]| [first.max(timebase.frames[0]), last.min(timebase.frames[1])]);
        within.filter(|[first, last]| first < last).unwrap_or(timebase.frames)
    }

    pub fn has_range(&self) -> bool {
        self.range.is_some()
    }

    pub fn set_range(&mut self, range: Option<[f64; 2]>) {
        self.range = range.filter(|[first, last]| first < last);
    }

    pub fn play(&mut self, timebase: Timebase) {
        let [first, last] = self.range(timebase);
        if !(first..last).contains(&self.frame) {
            self.frame = first;
        }
        (self.is_playing, self.last_tick) = (true, None);
    }

    pub fn pause(&mut self) {
        (self.frame, self.is_playing) = (self.frame(), false);
    }

    /// Follows the clock, so that a slow machine drops frames and keeps time. It goes no further than `ready`.
    pub fn advance(&mut self, timebase: Timebase, now: f64, looping: bool, ready: Option<f64>) {
        if !self.is_playing {
            return;
        }
        let [first, last] = self.range(timebase);
        let elapsed = now - self.last_tick.replace(now).unwrap_or(now);
        self.frame = (self.frame + elapsed * timebase.fps.per_second())
            .min(ready.filter(|it| *it < last).unwrap_or(f64::MAX))
            .max(first);
        if self.frame >= last && looping && last > first {
            self.frame = first + (self.frame - first) % (last - first);
        } else if self.frame >= last {
            (self.frame, self.is_playing) = (last, false);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn play_waits_for_the_simulation_and_then_goes_on_from_there() {
        let timebase = Timebase::from(&Shot::new(24.0, [0.0, 96.0]));
        let mut playback = Playback::at_start(timebase);
        playback.play(timebase);
        for (now, ready, frame) in [(0.0, Some(12.0), 0.0), (9.0, Some(12.0), 12.0), (10.0, None, 36.0)] {
            playback.advance(timebase, now, false, ready);
            assert_eq!((playback.moment(), playback.is_playing()), (frame, true));
        }
    }
}
