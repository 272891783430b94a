//! Pool tables, the shots that are played on them, and the segment that puts a ball on one.

use super::check::{SIZES, each, number, numbers, within};
use super::{Body, Color, Keyable, Object, Segment, Shot, is_default};
use crate::error::{Error, Locate, Result, suggest};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_SHOTS: usize = 10_000;
/// In metres per second.
const FASTEST: f64 = 1_000.0;

/// A pool table. Balls are put on it by their `pool` segments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    /// Unique in the shot.
    pub name: String,
    /// The length along X and the width, between the cushions' noses. By default 2.54 by 1.27.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<[f64; 2]>,
    /// Where the middle of the cloth is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: [f64; 3],
    /// Whether it has six pockets, as it does by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pockets: Option<bool>,
    /// The widths of the corner and the side pockets. By default 0.1143 and 0.127.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mouths: Option<[f64; 2]>,
    /// The colour of the cloth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// Whether a cue is shown making the strokes, as it is by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cue: Option<bool>,
    /// Friction and restitution.
    #[serde(default, skip_serializing_if = "is_default")]
    pub physics: TablePhysics,
    /// In any order. Balls may still be moving when one is played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shots: Vec<PoolShot>,
}

/// How the cloth, the balls and the cushions behave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TablePhysics {
    /// The friction of a ball that slides on the cloth. By default 0.2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slide: Option<f64>,
    /// The deceleration of a rolling ball, over gravity. By default 0.01.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<f64>,
    /// The friction that wears side spin away. By default 0.0127.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spin: Option<f64>,
    /// Between balls. By default 0.95.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ball_restitution: Option<f64>,
    /// Between balls. By default it falls from 0.118 to 0.01 as their surfaces slip faster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ball_friction: Option<f64>,
    /// By default 0.85.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cushion_restitution: Option<f64>,
    /// By default 0.2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cushion_friction: Option<f64>,
    /// Of the nose above the cloth. By default 0.036576, or in proportion for balls far from the standard size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cushion_height: Option<f64>,
}

/// Something done to a ball: its state is set, or it is struck at a `heading`, or struck so as to `pot` another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PoolShot {
    /// When it is played.
    pub frame: f64,
    /// The name of the ball that is set moving.
    pub ball: String,
    /// Sets the ball's velocity. Balls stay on the cloth, so y is not used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub velocity: Option<[f64; 3]>,
    /// Sets the ball's angular velocity, in radians per second. By default zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spin: Option<[f64; 3]>,
    /// Of the ball, as it leaves the cue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// Of the cue: 0 is +X, and 90 is -Z. By default 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<f64>,
    /// Where the cue meets the ball: right and up from its middle, in radii.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tip: [f64; 2],
    /// Of the cue's butt above the level. With side, it curves the ball.
    #[serde(default, skip_serializing_if = "is_default")]
    pub elevation: f64,
    /// The name of a ball to send into `pocket`. The heading is worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pot: Option<String>,
    /// Where the ball `pot` is to go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pocket: Option<PocketName>,
}

/// A pocket, by its signs on X and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum PocketName {
    #[serde(rename = "++")]
    PlusPlus,
    #[serde(rename = "0+")]
    SidePlus,
    #[serde(rename = "-+")]
    MinusPlus,
    #[serde(rename = "--")]
    MinusMinus,
    #[serde(rename = "0-")]
    SideMinus,
    #[serde(rename = "+-")]
    PlusMinus,
}

impl PocketName {
    /// In order round the table, as the solver numbers them.
    pub const ALL: [Self; 6] =
        [Self::PlusPlus, Self::SidePlus, Self::MinusPlus, Self::MinusMinus, Self::SideMinus, Self::PlusMinus];

    pub fn label(self) -> &'static str {
        ["++", "0+", "-+", "--", "0-", "+-"][self as usize]
    }
}

/// A time on a pool table, where the ball is moved by the table's shots and by other balls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PoolSegment {
    /// The table's name.
    pub table: String,
    /// When the ball is put on it. By default, where the segment before ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<f64>,
    /// Where it is put, at rest: x and z from the table's middle. If absent, it carries on from the segment before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<[f64; 2]>,
}

impl TablePhysics {
    pub const SLIDE: f64 = 0.2;
    pub const ROLL: f64 = 0.01;
    pub const SPIN: f64 = 0.0127;
    pub const BALL_RESTITUTION: f64 = 0.95;
    pub const CUSHION_RESTITUTION: f64 = 0.85;
    pub const CUSHION_FRICTION: f64 = 0.2;
    pub const CUSHION_HEIGHT: f64 = 0.036576;

    fn validate(&self) -> Result<()> {
        let (friction, restitution) = (0.0..=10.0, 0.0..=1.0);
        let fields = [
            ("slide", self.slide, &friction),
            ("roll", self.roll, &friction),
            ("spin", self.spin, &friction),
            ("ball_restitution", self.ball_restitution, &restitution),
            ("ball_friction", self.ball_friction, &friction),
            ("cushion_restitution", self.cushion_restitution, &restitution),
            ("cushion_friction", self.cushion_friction, &friction),
            ("cushion_height", self.cushion_height, &SIZES),
        ];
        fields
            .into_iter()
            .try_for_each(|(name, value, range)| value.map_or(Ok(()), |it| within(it, range.clone())).at(name))
    }
}

impl Table {
    pub const SIZE: [f64; 2] = [2.54, 1.27];
    pub const MOUTHS: [f64; 2] = [0.1143, 0.127];
    pub const BALL_RADIUS: f64 = 0.028575;
    pub const COLOR: Color = Color([0x1E, 0x7A, 0x52]);

    /// The widths of its corner and side pockets, if it has any.
    pub fn open_mouths(&self) -> Option<[f64; 2]> {
        self.pockets.unwrap_or(true).then(|| self.mouths.unwrap_or(Self::MOUTHS))
    }

    /// Checks all but its shots.
    pub(super) fn validate(&self, gravity: f64) -> Result<()> {
        let sizes = |sizes: &[f64; 2]| each(sizes, |size| within(*size, SIZES));
        let [length, width] = self.size.unwrap_or(Self::SIZE);
        sizes(&[length, width]).at("size")?;
        numbers(&self.position).at("position")?;
        self.mouths.as_ref().map_or(Ok(()), sizes).at("mouths")?;
        self.physics.validate().at("physics")?;
        if self.open_mouths().is_some_and(|[corner, side]| length < 3.0 * corner + 2.0 * side || width < 3.0 * corner) {
            let remedy = "Make it larger, narrow its \"mouths\", or set \"pockets\" to false";
            return Err(Error::new("it leaves no room for cushions between the pockets")
                .with_remedy(remedy)
                .at("size"));
        }
        if gravity < 1e-3 {
            return Err(Error::new("pool needs gravity, to hold the balls to the cloth")
                .with_remedy("Give the shot a \"gravity\" of 0.001 or more"));
        }
        if self.shots.len() > MOST_SHOTS {
            return Err(Error::new(format!("there are more than the limit of {MOST_SHOTS}")).at("shots"));
        }
        Ok(())
    }
}

impl PoolShot {
    fn validate_kind(&self) -> Result<()> {
        let of_stroke = [
            ("speed", self.speed.is_some()),
            ("heading", self.heading.is_some()),
            ("tip", self.tip != [0.0; 2]),
            ("elevation", self.elevation != 0.0),
            ("pot", self.pot.is_some()),
            ("pocket", self.pocket.is_some()),
        ];
        let fault = |cause: &str, remedy: &str| Err(Error::new(cause).with_remedy(remedy));
        if self.velocity.is_some() || self.spin.is_some() {
            return of_stroke.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(field, _)| {
                let cause = "this belongs to a cue stroke, and \"velocity\" and \"spin\" set the ball's state directly";
                fault(cause, "Keep one or the other").at(*field)
            });
        }
        match (self.speed, &self.pot, self.pocket, self.heading) {
            (None, ..) => fault("it has no \"speed\" or \"velocity\"", "Add \"speed\" for a cue stroke"),
            (_, Some(_), None, _) => fault("\"pocket\" is missing", "Add one of ++, +-, -+, --, 0+ and 0-"),
            (_, None, Some(_), _) => fault("\"pot\" is missing", "Name the ball to pot"),
            (_, Some(_), _, Some(_)) => fault("a pot finds its own heading", "Remove this, or \"pot\"").at("heading"),
            (_, Some(pot), ..) if *pot == self.ball => fault("a ball cannot pot itself", "Name another").at("pot"),
            _ => Ok(()),
        }
    }

    /// `balls` are the names of those that are ever on its table.
    pub(crate) fn validate(&self, table: &Table, balls: &[&str]) -> Result<()> {
        let on_table = |name: &String| {
            if balls.contains(&name.as_str()) {
                return Ok(());
            }
            let remedy = match balls {
                [] => "Give a ball a \"pool\" segment".to_owned(),
                _ => suggest(name, balls.iter().copied()),
            };
            Err(Error::new(format!("no ball on this table is named \"{name}\"")).with_remedy(remedy))
        };
        let all_within = |values: Option<[f64; 3]>, most: f64| {
            values.map_or(Ok(()), |values| each(&values, |value| within(*value, -most..=most)))
        };
        number(self.frame).at("frame")?;
        on_table(&self.ball).at("ball")?;
        self.validate_kind()?;
        all_within(self.velocity, FASTEST).at("velocity")?;
        all_within(self.spin, 100.0 * FASTEST).at("spin")?;
        self.speed.map_or(Ok(()), |speed| within(speed, 0.0..=FASTEST)).at("speed")?;
        self.heading.map_or(Ok(()), number).at("heading")?;
        within(self.elevation, 0.0..=89.0).at("elevation")?;
        numbers(&self.tip).at("tip")?;
        if libm::hypot(self.tip[0], self.tip[1]) > 1.0 {
            let remedy = "It is in radii from the ball's middle, and a player stays within about 0.5";
            return Err(Error::new("the cue misses the ball").with_remedy(remedy).at("tip"));
        }
        self.pot.as_ref().map_or(Ok(()), on_table).at("pot")?;
        if self.pocket.is_some() && table.open_mouths().is_none() {
            return Err(Error::new("the table has no pockets").with_remedy("Set \"pockets\" to true").at("pocket"));
        }
        Ok(())
    }
}

impl Object {
    /// Its `pool` segments, each with its place in the path.
    pub fn pool_segments(&self) -> impl Iterator<Item = (usize, &PoolSegment)> {
        self.path.iter().enumerate().filter_map(|(index, segment)| match segment {
            Segment::Pool(pool) => Some((index, pool)),
            _ => None,
        })
    }

    /// The segments that must be baked to know when or how it comes to the table at `index`. Often there are none.
    pub fn lead_in(&self, index: usize) -> &[Segment] {
        match &self.path[..=index] {
            [.., Segment::Pool(PoolSegment { frame: Some(_), at: Some(_), .. })]
            | [.., Segment::Keys(_) | Segment::Spline(_), Segment::Pool(PoolSegment { at: Some(_), .. })] => &[],
            _ => &self.path[..index],
        }
    }

    /// The pool ball that it looks like, given its place in the shot's list: 0 is the cue ball.
    pub fn number_at(&self, index: usize) -> Option<u8> {
        const WORDS: &str =
            "cue one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen";
        let Body::Ball { number, .. } = self.body else { return None };
        let by_name = || {
            let name = self.name.to_lowercase().replace("ball", " ").replace("white", "cue").replace("black", "eight");
            name.split(|letter: char| !letter.is_alphanumeric()).find_map(|word| {
                let spelled = WORDS.split(' ').position(|known| known == word).map(|number| number as u8);
                spelled.or(word.parse().ok().filter(|number| *number < 16))
            })
        };
        number.or_else(|| self.pool_segments().next().map(|_| by_name().unwrap_or(1 + (index % 15) as u8)))
    }
}

impl Color {
    /// Of the cue ball, and of balls 1 to 8. The 8 is painted black, and has this grey for its trail and its icon.
    pub const POOL: [Self; 9] = [
        Self([0xF6, 0xF1, 0xE1]),
        Self([0xF4, 0xBE, 0x1C]),
        Self([0x1F, 0x56, 0xC4]),
        Self([0xD8, 0x2A, 0x26]),
        Self([0x6A, 0x36, 0xA4]),
        Self([0xF2, 0x76, 0x1E]),
        Self([0x14, 0x96, 0x48]),
        Self([0x8E, 0x26, 0x2C]),
        Self([0x70, 0x72, 0x7A]),
    ];

    /// A stripe has the colour of the solid that is 8 below it.
    pub fn of_pool_ball(number: u8) -> Self {
        Self::POOL[usize::from(if number > 8 { number % 8 } else { number })]
    }
}

impl Shot {
    /// The names of the objects that are ever on a table.
    pub(crate) fn balls_on(&self, table: &str) -> Vec<&str> {
        let is_on = |object: &&Object| object.pool_segments().any(|(_, pool)| pool.table == table);
        self.objects.iter().filter(is_on).map(|object| object.name.as_str()).collect()
    }

    pub(super) fn validate_pool_shots(&self) -> Result<()> {
        let of_table = |table: &Table| {
            let balls = self.balls_on(&table.name);
            each(&table.shots, |shot| shot.validate(table, &balls)).at("shots").map_err(|error| error.of(&table.name))
        };
        each(&self.tables, of_table).at("tables")
    }

    /// Checks an object's `pool` segments. The error is placed within its path.
    pub(super) fn validate_pool_segments(&self, object: &Object) -> Result<()> {
        let check = |index: usize, pool: &PoolSegment| {
            let tables = || self.tables.iter().map(|table| table.name.as_str());
            if !tables().any(|name| name == pool.table) {
                let remedy = match self.tables.len() {
                    0 => "Add it to \"tables\"".to_owned(),
                    _ => suggest(&pool.table, tables()),
                };
                return Err(Error::new(format!("no table is named \"{}\"", pool.table))
                    .with_remedy(remedy)
                    .at("table"));
            }
            if !matches!(object.body, Body::Ball { radius: Keyable::Fixed(_), .. }) {
                let remedy = format!("Make its body a ball of radius {}", Table::BALL_RADIUS);
                return Err(Error::new("only a ball of fixed radius can be on a table").with_remedy(remedy));
            }
            match pool.at {
                Some(at) => numbers(&at).at("at")?,
                None if index == 0 => {
                    let cause = "\"at\" is missing, and there is no segment before to take it from";
                    return Err(Error::new(cause).with_remedy("Add it"));
                }
                None => {}
            }
            if object.lead_in(index).iter().any(|segment| segment.table() == Some(pool.table.as_str())) {
                return Err(Error::new("the ball has been on this table before, so it cannot carry on to it")
                    .with_remedy("Give both \"frame\" and \"at\""));
            }
            Ok(())
        };
        object.pool_segments().try_for_each(|(index, pool)| check(index, pool).at(index))
    }
}
