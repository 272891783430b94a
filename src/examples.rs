//! The example shots, built in so that they are at hand outside the checkout.

use crate::error::{Error, Result};
use crate::names::suggest;
use crate::shot::Shot;

/// A shot that ships with Trundle.
pub(crate) struct Example {
    /// Its file's name, without the extension.
    pub name: &'static str,
    #[cfg(feature = "editor")]
    pub title: &'static str,
    pub json: &'static str,
}

macro_rules! example {
    ($name:literal, $title:literal) => {
        Example {
            name: $name,
            #[cfg(feature = "editor")]
            title: $title,
            json: include_str!(concat!("../examples/", $name, ".trundle.json")),
        }
    };
}

/// The first is the one that the editor opens on.
pub(crate) const ALL: &[Example] = &[
    example!("stairs", "Two balls come down the stairs"),
    example!("marble-run", "A marble loops, and jumps into a cup"),
    example!("strike", "A strike"),
    example!("bank-shot", "A bank shot that ends on a logo"),
    example!("paper-planes", "Paper planes between houses"),
    example!("curve", "A ball round a curve"),
    example!("growing", "A growing ball"),
    example!("ramp", "Down a ramp"),
    example!("paper-plane", "A paper plane on a closed loop"),
    example!("throw", "A lob at a paper plane"),
    example!("ledge", "Off a ledge"),
    example!("draw-shot", "A draw shot"),
    example!("break", "A break, with a chase camera"),
];

/// The editor does not list this one, which is to be baked and then given to `roll`.
const SLIDING: Example = example!("sliding", "A ball that slides");

impl Shot {
    /// One of the shots that ship with Trundle.
    ///
    /// ```
    /// let bake = trundle::bake(&trundle::Shot::example("ramp")?)?;
    /// assert_eq!(bake.object("Ball").unwrap().radius(0.0), 0.4);
    /// # Ok::<(), trundle::Error>(())
    /// ```
    pub fn example(name: &str) -> Result<Self> {
        let unknown =
            || Error::new(format!("no example is named \"{name}\"")).with_remedy(suggest(name, Self::example_names()));
        Self::from_json(ALL.iter().chain([&SLIDING]).find(|example| example.name == name).ok_or_else(unknown)?.json)
    }

    /// The names that [`Shot::example`] takes.
    pub fn example_names() -> impl ExactSizeIterator<Item = &'static str> {
        ALL.iter().chain([&SLIDING]).map(|example| example.name).collect::<Vec<_>>().into_iter()
    }
}
