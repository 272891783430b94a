//! The example shots, built in so that they are at hand outside the checkout.

/// A shot that ships with Trundle.
pub(crate) struct Example {
    /// Its file's name, without the ending.
    pub name: &'static str,
    pub title: &'static str,
    pub json: &'static str,
}

macro_rules! example {
    ($name:literal, $title:literal) => {
        Example { name: $name, title: $title, json: include_str!(concat!("../examples/", $name, ".trundle.json")) }
    };
}

/// The first is the one that the editor opens on.
pub(crate) const ALL: &[Example] = &[
    example!("curve", "A ball round a curve"),
    example!("growing", "A growing ball"),
    example!("ramp", "Down a ramp"),
    example!("paper-plane", "A paper plane on a closed loop"),
    example!("throw", "A lob at a paper plane"),
    example!("ledge", "Off a ledge"),
    example!("draw-shot", "A draw shot"),
    example!("break", "A break, with a chase camera"),
];
