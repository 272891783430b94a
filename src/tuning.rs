//! Every tolerance of the colliders and of the simulation of throws, with its unit and its reason.
//!
//! Changing one changes simulated shots. Most lengths are in radii, so that a marble and a boulder behave alike.

// Colliders

/// Metres. A smaller jump is a solver setting a ball on a surface, and not a cut.
pub(crate) const LEAST_CUT: f64 = 2e-6;
/// A scale of zero is made this instead, so that a transform can be inverted.
pub(crate) const LEAST_SCALE: f64 = 1e-9;
/// Metres, and radians. Two planes that differ by less are one, as only rounding tells them apart.
pub(crate) const SAME_PLANE: f64 = 1e-9;
/// Metres, or a share of a triangle. A point this near an edge is on it, and has no direction from it.
pub(crate) const ON_EDGE: f64 = 1e-12;
/// Radii. A touch that stands out from a nearer one's tangent plane by less is hidden behind that one.
pub(crate) const FLUSH: f64 = 1e-5;
/// A share of a coordinate. A file's vertices are only as exact as an `f32`.
pub(crate) const FILE_ROUNDING: f64 = 1e-7;
/// Radii. Of faces that are flush, the one that should be felt counts as this much nearer. It is more than rounding.
pub(crate) const FLUSH_LEAD: f64 = 1e-6;
/// A ball fills a hollow if its radius is more than this share of the hollow's. It is then held from all round.
pub(crate) const SNUG: f64 = 0.95;
/// A share of a curve's parameter. After a Newton step this small, the error left is below rounding.
pub(crate) const FOOT_STEP: f64 = 1e-8;
/// The bound on a collider's speed is this many times the fastest that was seen, which covers what a cubic can hide.
pub(crate) const PACE_MARGIN: f64 = 1.25;
/// If a collider goes this many times further between samples than their speeds allow, there is a rush between them.
pub(crate) const PACE_SPREAD: f64 = 1.05;
/// A span is halved so often at most to find such a rush. The sharpest that weighted handles make needs seven.
pub(crate) const PACE_HALVINGS: u32 = 12;
/// Seconds. Stepped keys that follow each other this soon are on twos however far they go. It is fours at 24 a second.
pub(crate) const LONGEST_HOLD: f64 = 0.17;

// Smooth meshes

/// A share of a mesh's size. Corners that are this near are one vertex.
pub(crate) const WELD: f64 = 1e-6;
/// Radians. Normals that differ by less were shaded alike, and differ only by how they were stored.
pub(crate) const SAME_NORMAL: f64 = 2e-3;
/// Radians. Triangles that meet at a smaller angle are one flat face.
pub(crate) const COPLANAR: f64 = 1e-3;
/// The cosine of 46 degrees. A crease is gentle up to that angle, so that an eight-sided pipe is round.
pub(crate) const GENTLEST_CORNER: f64 = 0.6947;
/// The cosine of 35 degrees. A normal that leans further from its face stands for no curve.
pub(crate) const STEEPEST_NORMAL: f64 = 0.819;
/// A face is broad if it has this many times the area of one beside it. Its normal is not trusted if that would make it
/// swell the second number of times as much as a normal weighted by area does.
pub(crate) const BROAD_FACE: (f64, f64) = (4.0, 3.0);
/// A share of a patch. A foot this far outside still counts, so that rounding leaves no crack between neighbours.
pub(crate) const ON_PATCH: f64 = 1e-9;
/// The relative error at which the search for a foot on a patch ends.
pub(crate) const FOOT_ACCURACY: f64 = 1e-11;
/// Where a patch's normals have drawn together to this share of their spread, the ball is past their focus.
pub(crate) const PATCH_FOLD: f64 = 1e-4;
/// Radii. The flat triangle stops a ball that is this far behind its curve.
pub(crate) const BACKSTOP: f64 = 0.02;
/// Seconds. A skin or a cubic morph is sampled this often, and goes straight in between.
pub(crate) const DEFORMING_STEP: f64 = 1.0 / 48.0;

// Keyed balls

/// The y of the normal of the steepest plane that a ball can be lowered on to.
pub(crate) const STEEPEST_REST: f64 = 1e-6;
/// The same for a triangle, whose ends bound the height.
pub(crate) const LEAST_UPWARD: f64 = 1e-9;
/// The y of the normal at which a stuck ball lets go of a ledge. To keep its level speed it would drop infinitely fast.
pub(crate) const LEDGE: f64 = 0.01;
/// Radii. A ball fits a gap that is too low by this much, so that rounding cannot close one that was made to measure.
pub(crate) const SQUEEZE: f64 = 1e-3;
/// Metres. A floor counts as this much nearer than a wall, so that a ball which touches both rolls on the floor.
pub(crate) const UNDERFOOT_LEAD: f64 = 1e-11;
/// A share of the distance. A platform may be flush with the floor, and wins by this so that the contact does not flicker.
pub(crate) const MOVER_LEAD: f64 = 1e-5;
/// The cosine of 12 degrees. A ball whose contact leans less from a face's normal is over that face.
pub(crate) const FLAT: f64 = 0.978;

// The world

/// Seconds. Nothing looks further ahead than the end of one, so an edit can resume there. It is a whole number of ticks.
pub(crate) const EPOCH: f64 = 0.25;
/// Seconds. The longest step of a group or a crowd. Frames at 24, 30, 48 and 60 a second all fall on ticks.
pub(crate) const TICK: f64 = 1.0 / 240.0;
/// A share of a step. A time that is this little before a tick is on it.
pub(crate) const ON_GRID: f64 = 1e-6;
/// Radii. A smaller gap is a contact. It is far too small to see.
pub(crate) const SKIN: f64 = 2e-4;
/// Radii. Between two probes a ball goes no further than this, so that nothing can pass through it unseen.
pub(crate) const STRIDE: f64 = 0.25;
/// Radii. The least and the most that a ball goes in one leg. A longer leg would search more than is needed.
pub(crate) const LEG_TRAVEL: [f64; 2] = [0.125, 4.0];
/// Radii. Colliders are gathered this much further out than they are needed, so that they serve for several steps.
pub(crate) const SURROUNDINGS_SPARE: f64 = 0.25;
/// Radii. Touches are used again for a ball that has moved less. Their error is then about the square of this.
pub(crate) const PROBE_SLACK: f64 = 1e-3;
/// Metres, and metres a second. A time of impact is found to within this gap, and a slower closing is only rounding.
pub(crate) const CONTACT_ACCURACY: f64 = 1e-12;
/// Conservative advancement gives up after so many strides, and takes the gap as closed.
pub(crate) const ADVANCES: usize = 400;
/// Metres. A ball must go this far into a convex piece to have hit it, so that one which lies flush is not an event.
pub(crate) const SINKING: f64 = 1e-10;
/// Radii. A ball that is launched this little way into something is not lifted out.
pub(crate) const LAUNCH_OVERLAP: f64 = 1e-9;
/// Balls that overlap to within this share of their radii are thrown from one place, and do not meet while one waits.
pub(crate) const SAME_LAUNCH_PLACE: f64 = 0.99;
/// Radii. A deeper overlap could be seen, and is warned of.
pub(crate) const DEEP_OVERLAP: f64 = 0.025;
/// Radii. One projection shifts a ball no further, so that it cannot pass through a thin wall.
pub(crate) const LONGEST_SHIFT: f64 = 0.5;
/// Passes of one projection. A ball that is still in something after them has no room.
pub(crate) const SEPARATION_PASSES: usize = 100;
/// A ball that is squeezed out leaves at no more than this many times the speed of what squeezes it. Rigid wedges would
/// give any speed at all.
pub(crate) const SQUEEZED_SPEED: f64 = 4.0;
/// Seconds. An island sleeps when it has been calm for this long, which is longer than a ball hangs at a turn.
pub(crate) const CALM_TIME: f64 = 0.25;
/// The cosine of the angle within which a contact is the one that was held in the last step.
pub(crate) const SAME_HELD_CONTACT: f64 = 0.95;
/// The most that the air may change a velocity in one short step, as a share of it.
pub(crate) const AIR_STEP: f64 = 0.05;

// Impacts

/// Metres a second. A slower rebound becomes a lasting contact. It would have lifted a ball by 0.02 mm.
pub(crate) const LEAST_BOUNCE: f64 = 0.02;
/// Metres a second. A faster impact is marked and listed.
pub(crate) const HARD_IMPACT: f64 = 0.2;
/// Seconds. A softer impact that follows one with the same thing so soon is not listed. Real ones last about this long.
pub(crate) const SAME_HIT: f64 = 2e-4;
/// Metres a second. A ball that softens does so beyond this, which is about the speed of a rule book's drop test.
pub(crate) const HARD_BLOW: f64 = 3.0;
/// The least share of its restitution that such a ball keeps.
pub(crate) const SOFTEST: f64 = 0.5;
/// Rounds of one impact. A heavy ball that pins a light one could go on for ever, and what is left becomes lasting contact.
pub(crate) const IMPACT_ROUNDS: usize = 200;
/// Iterations for the contacts that close in one round, and the share of their speed at which those end.
pub(crate) const IMPACT_ITERATIONS: usize = 100;
pub(crate) const IMPACT_ACCURACY: f64 = 1e-12;

// A lone ball

/// Seconds. A longer step would lose accuracy to the size of its own numbers.
pub(crate) const LONGEST_STRIDE: f64 = 1.0;
/// Metres. The error that one step may have: in the air, round an edge, and on a face, which no error can take it off.
/// It bounds the error of the velocity too, which is by far the larger.
pub(crate) const STRIDE_ACCURACY: [f64; 3] = [1e-9, 1e-8, 2e-7];
/// Metres. A feature this near holds a ball up. It is many times the error of a step.
pub(crate) const TOUCHING_GAP: f64 = 2e-7;
/// Metres. As [`SINKING`], on an edge or a corner, round which the error of a step must not count as an impact.
pub(crate) const EDGE_SINKING: f64 = TOUCHING_GAP / 4.0;
/// Metres a second. A contact that parts more slowly is kept.
pub(crate) const LEAST_PARTING: f64 = 1e-4;
/// Metres a second. A slower speed or slip has stopped.
pub(crate) const STOPPED: f64 = 1e-6;
/// Metres a second squared. A smaller excess of force is only rounding.
pub(crate) const FORCE_ROUNDING: f64 = 1e-9;
/// Metres a second squared. Grip is lost only when it is this much short, so that rolling and skidding do not chatter.
pub(crate) const GRIP_SLACK: f64 = 1e-6;
/// Metres a second squared. A ball that presses on a second contact by less only brushes it.
pub(crate) const BRUSHING: f64 = 1e-6;
/// A ball rattles if it goes less than so many radii between knocks, so many times over. It then takes short steps for
/// so many seconds, in which both contacts can hold it.
pub(crate) const RATTLE: (f64, u32, f64) = (0.02, 8, 0.25);

// A small group. Where there are two values, the first is for a lone ball, which may be aimed and so must be smoother.

/// Balls that stay in contact, or that one ball meets within [`COMPANY_TIME`]. More of them are a crowd.
pub(crate) const LARGEST_GROUP: usize = 4;
/// Seconds.
pub(crate) const COMPANY_TIME: f64 = 0.25;
/// Seconds. A shorter step has got nowhere.
pub(crate) const STALL: f64 = 1e-5;
/// A ball is left to the crowd's stepper, which cannot stall, after so many such steps. Each good one takes the second
/// number off the count.
pub(crate) const STRAIN: (f64, f64) = (64.0, 0.25);
/// What such a step counts for if no event ended it. The start of a skid is stiff, and rightly takes a thousand.
pub(crate) const STIFF_STRAIN: f64 = 1.0 / 128.0;
/// A step is at most this share of the time √(r / g), in which a ball falls by half its radius.
pub(crate) const FALLING_STEP: f64 = 0.04;
/// A share of the usual step, below which a step is not halved or hoped for.
pub(crate) const SHORTEST_STEP: f64 = 1.0 / 1024.0;
/// Radii. Contacts are sought this far beyond a ball, which covers the error in guessing where a step ends.
pub(crate) const CONTACT_MARGIN: f64 = 0.04;
/// Radians that a contact's normal may turn in one step. The error of a step goes with the square of this.
pub(crate) const CONTACT_TURN: [f64; 2] = [0.1, 0.25];
/// Radii that a lone ball may go in one step on a curve, which is short enough to follow a kink in a rail.
pub(crate) const CURVE_STRIDE: f64 = 0.06;
/// The cosine of the furthest that a normal can turn in a step, and still be the same contact's.
pub(crate) const SAME_CONTACT: f64 = 0.88;
/// Radians. A normal that turns against a ball by more, with no smooth sheet under it, belongs to a new contact.
pub(crate) const CONCAVE_TURN: f64 = 5e-3;
/// Radii. A step that would end deeper than this in a new contact is shortened to end at the impact.
pub(crate) const NEW_CONTACT: f64 = 1e-8;
/// Metres a second. A step in which a ball leaves its contacts is halved until they would have given it less than this.
pub(crate) const ABRUPT_RELEASE: f64 = 2e-5;
/// Metres a second at which the iterations for the impulses end, and how many there may be.
pub(crate) const GROUP_ACCURACY: [f64; 2] = [1e-10, 1e-6];
pub(crate) const GROUP_ITERATIONS: usize = 200;
/// Metres a second. Impulses that still change by more after those have not converged.
pub(crate) const UNCONVERGED: f64 = 1e-4;
/// Radii of overlap at which a projection ends.
pub(crate) const GROUP_SEPARATION: [f64; 2] = [1e-10, 1e-6];
/// The least and the most that the energy of motion is scaled by in one step, to pay for a projection.
pub(crate) const ENERGY_SCALES: [f64; 2] = [0.5, 1.02];
/// A ball is jammed if its normal impulses cancel to this share of their sum, and two of them have this sine between.
pub(crate) const JAM: (f64, f64) = (0.25, 0.7);
/// Radii that a ball's surface may move while it is calm.
pub(crate) const CALM: f64 = 1e-3;
/// Metres a second. A group that is slower at both ends of a step sleeps at once.
pub(crate) const DEAD_STILL: f64 = 1e-8;
/// Radii by which the curves that are recorded may stray from the steps.
pub(crate) const GROUP_STRAY: f64 = 2e-5;
/// The same for speeds: metres a second, and a share of the speed.
pub(crate) const GROUP_SLIP: (f64, f64) = (1e-4, 2e-4);

// A crowd. Where there are two values, the second is for a large one, in which no single contact is looked at closely.

/// Balls in an island, beyond which it is large.
pub(crate) const LARGE_CROWD: usize = 50;
/// Seconds. A ball that has met no other for this long goes back to the exact solver.
pub(crate) const LONELY_TIME: f64 = 0.05;
/// Radii that the fastest ball goes in a step. Contacts are taken as flat over that distance.
pub(crate) const CROWD_STRIDE: [f64; 2] = [0.25, 0.4];
/// A tick is halved so often at most to keep to that.
pub(crate) const CROWD_HALVINGS: u32 = 12;
/// Radii. No ball goes further in a step, whatever strikes it, so that its centre cannot cross a wall.
pub(crate) const LONGEST_MOVE: f64 = 0.9;
/// Radii. Balls that are nearer are in one island, and have a contact.
pub(crate) const CROWD_SKIN: f64 = 0.02;
/// Radii. The widest gap across which balls that move are in one island.
pub(crate) const CROWD_REACH: f64 = 0.5;
/// Metres a second. A slower impact in a crowd does not bounce. It would have lifted a ball by less than 2 mm.
pub(crate) const CROWD_LEAST_BOUNCE: f64 = 0.2;
/// Passes in which a blow is passed on within one step. What is left is passed on in the next.
pub(crate) const CROWD_IMPACT_PASSES: usize = 4;
/// Metres a second at which the iterations for the impulses end, and how many there may be.
pub(crate) const CROWD_ACCURACY: f64 = 2e-4;
pub(crate) const CROWD_ITERATIONS: [usize; 2] = [12, 4];
/// A heap that is launched whole, as at the end of a frozen take, has no loads to start from. For so many seconds it gets
/// so many iterations, or it would sag.
pub(crate) const COLD_START: (f64, usize) = (2.0 * TICK, 400);
/// Radii of overlap that are left alone, so that a heap does not tremble.
pub(crate) const CROWD_SLOP: [f64; 2] = [4e-4, 4e-3];
/// Passes of the projection that takes out the rest.
pub(crate) const CROWD_SEPARATION_PASSES: [usize; 2] = [100, 8];
/// Radii. As [`DEEP_OVERLAP`], between balls of a large crowd, which press further into each other as they land.
pub(crate) const CROWD_DEEP_OVERLAP: f64 = 0.1;
/// The least that the energy of motion is scaled by in one step, to pay for a projection.
pub(crate) const CROWD_ENERGY_SCALE: f64 = 0.9;
/// Radii that a ball's surface may move while it is calm.
pub(crate) const CROWD_CALM: f64 = 0.02;
/// Radii, on each axis, by which the lines that are recorded may stray from the steps.
pub(crate) const CROWD_STRAY: [f64; 2] = [2e-4, 4e-3];
/// Seconds. A recorded spin lasts at least this long, so that keys can follow it.
pub(crate) const SHORTEST_SPIN: f64 = 0.4 * TICK;
/// Radians, on each axis, by which the steady spins that are recorded may stray.
pub(crate) const CROWD_TURN_STRAY: f64 = 0.01;

// Props. A thickness is a prop's least width.

/// A share of a turned prop's radius by which its convex pieces may bridge a hollow.
pub(crate) const HULL_BULGE: f64 = 0.04;
/// A mesh that fills this share of its convex hull is taken to be that hull.
pub(crate) const HULL_FILL: f64 = 0.92;
/// Any other is cut into convex pieces on a grid of so many cells a side, and into so many at most.
pub(crate) const HULL_PIECES: (u32, u32) = (40, 32);
/// What a prop has against anything but a ball, before any surface.
pub(crate) const PROP_RESTITUTION: f64 = 0.1;
pub(crate) const PROP_FRICTION: f64 = 0.5;
/// The rolling friction of a prop that is round, without which a can would never stop.
pub(crate) const PROP_ROLLING_FRICTION: f64 = 0.02;
/// Thicknesses. Props that are nearer than this touch.
pub(crate) const PROP_SKIN: f64 = 0.01;
/// Thicknesses that a prop may go in a step, and radians that it may turn.
pub(crate) const PROP_STRIDE: (f64, f64) = (0.5, 0.15);
/// Thicknesses that a prop may fall from rest in a step. A contact gives way by a small share of this.
pub(crate) const PROP_FALL: f64 = 0.01;
/// A tick is halved so often at most for props, whose contacts are found well ahead.
pub(crate) const PROP_HALVINGS: u32 = 6;
/// Rapier's substeps in a step, and the stiffness of its contacts in cycles for each. More would make them ring.
pub(crate) const PROP_SUBSTEPS: (usize, f64) = (4, 0.25);
/// The most iterations in each substep of a step that has no loads to start from.
pub(crate) const PROP_COLD_START: usize = 40;
/// An impact of a ball on props is a step of this share of the usual length, with so many iterations.
pub(crate) const PROP_IMPACT: (f64, usize) = (1.0 / 256.0, 40);
/// After so many such steps in a row, what still closes is a lasting contact.
pub(crate) const PROP_IMPACT_ROUNDS: u32 = 8;
/// Metres a second. A slower impact of a ball in an island of props does not bounce.
pub(crate) const PROP_LEAST_BOUNCE: f64 = 0.05;
/// A prop sleeps when no point of it has moved so many thicknesses in so many seconds.
pub(crate) const PROP_CALM: (f64, f64) = (0.002, 0.15);
/// That time is also at least so many times the root of its reach over gravity.
pub(crate) const PROP_PATIENCE: f64 = 0.5;
/// A prop that wakes is shown where it was until it has moved so many thicknesses, or at so many a second. Contacts
/// are springs, and it would otherwise be seen to settle into them.
pub(crate) const PROP_DEADBAND: (f64, f64) = (0.005, 0.5);
/// By how much the curves that are recorded may stray: thicknesses, metres at most, and radians.
pub(crate) const PROP_STRAY: (f64, f64, f64) = (2e-3, 5e-5, 4e-4);
/// Seconds. A knock between the same two props that follows so soon is not listed.
pub(crate) const SAME_KNOCK: f64 = 0.02;

// Nets

/// Metres. A net that does not yield is a slab this thick.
pub(crate) const NET_THICKNESS: f64 = 1e-4;
/// The share of its give that a net yields to a ball which lies on it, under the usual gravity.
pub(crate) const NET_SAG: f64 = 0.15;
/// How sharply a net stiffens as it nears the end of its give. With 3, a fast ball takes about five sixths of that.
pub(crate) const NET_STIFFENING: f64 = 3.0;
/// Damping ratios while a ball goes in and comes back. The second is high, as a real net hardly throws a ball back.
pub(crate) const NET_DAMPING: [f64; 2] = [0.3, 1.5];
/// The friction of a ball in its pocket, and the restitution of the cord round its edge.
pub(crate) const NET_FRICTION: f64 = 0.8;
pub(crate) const NET_CORD: f64 = 0.2;
/// The share of its give that is left where a net is tied.
pub(crate) const NET_EDGE_GIVE: f64 = 0.4;

/// Waves cross a net's shorter side so many times a second. At this speed a tick is just short enough to follow them.
pub(crate) const RIPPLE_SPEED: f64 = 5.0;
/// The share of their speed that a net's knots lose in a second.
pub(crate) const RIPPLE_DAMPING: f64 = 6.0;
/// The shapes that a net is drawn with follow it to this share of its give, unless they would be more than so many.
pub(crate) const RIPPLE_ACCURACY: f64 = 0.015;
pub(crate) const RIPPLE_SHAPES: usize = 64;

// Finding a launch

/// Seconds. The shortest and the longest flight that an aim searches among.
pub(crate) const FLIGHT_TIMES: [f64; 2] = [1e-6, 1e4];
/// A share of the distance. An aim through drag is found to within this, far below what an export can show.
pub(crate) const AIM_ACCURACY: f64 = 1e-8;
/// A share of the speed. It is the step of the finite differences for an aim's Jacobian, well above that error.
pub(crate) const AIM_STEP: f64 = 1e-4;
/// An apex is met within this share of its height. One within the second number of metres of an end is not above it.
pub(crate) const APEX_ACCURACY: (f64, f64) = (1e-6, 1e-3);
/// Metres. A pin's place is met within this, which is an export's own tolerance.
pub(crate) const GOAL_ACCURACY: f64 = 1e-3;
/// Metres a second. A second too late weighs as much as this many metres away, which is about a ball's usual speed.
pub(crate) const LATENESS_WEIGHT: f64 = 2.5;
/// Metres a second. Motion is chaotic if so small a change to its launch moves a pinned moment by the ball's radius.
pub(crate) const CHAOS_STEP: f64 = 1e-3;
/// A leg starts this share of the way through an arc, so that the arc can shrink by much before it is cut short.
pub(crate) const NODE_SHARE: f64 = 0.25;
/// Seconds. A shorter arc is too near to being a roll for a leg to start in it.
pub(crate) const NODE_FLIGHT: f64 = 0.01;
/// A nudge that is more than this share of its limit costs the second number of times as much for the rest. That leaves
/// it room to be corrected as the throw is played.
pub(crate) const NUDGE_BOUND: (f64, f64) = (0.97, 100.0);
/// Where a nudge at its limit costs 1: what the goals' present error costs, and a change of a fifth of the launch's speed.
pub(crate) const NUDGE_GOAL_COST: f64 = 30.0;
pub(crate) const NUDGE_LAUNCH_COST: f64 = 0.5;
/// The same for turning an impact's true normal by a radian in one step, as it does when it moves round a peg.
pub(crate) const NUDGE_TURN_COST: f64 = 3.0;
/// Metres, seconds or radians. Two rounds of a bake that differ by less agree: it is a hundredth of an export's tolerance.
pub(crate) const SETTLED: f64 = 1e-5;
