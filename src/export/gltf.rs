//! A bake as a glTF scene.

use super::hierarchy::Nesting;
use super::job::{ExportJob, Writing};
use super::tracks::{FittedChannel, FittedValue};
use crate::bake::{ClipPlanes, NodeChannel, NodeKind, PlacedModel, SceneNode};
use crate::curve::search::pieces;
use crate::error::{Error, Result, Setting};
use crate::formats::gltf::{BakeMark, ClipWarp, Container, Delay, GltfFile, NodeStack, SceneBuilder, TrackValue};
use crate::keying::whole_frames;
use glam::{DQuat, DVec3};
use std::collections::HashSet;

pub(super) fn prepare(job: &mut ExportJob, container: Container) -> Result<Writing<'static>> {
    check_start(job)?;
    let packed = document(job)?.pack(container)?;
    Ok(Box::new(move |file| packed.write(file)))
}

/// Refuses a start that glTF's times cannot hold.
fn check_start(job: &ExportJob) -> Result<()> {
    let ([first, last], clock) = (job.bake.frames, job.bake.clock());
    let end = (clock.screen_time(last) - clock.screen_time(job.zero)) as f32;
    let cause = if first < job.zero {
        format!("frame {first} would be at a negative time, which glTF does not allow")
    } else if first > job.zero && f64::from(end.next_up() - end) > clock.screen_time(1.0) {
        format!("glTF's 32-bit times cannot tell frame {last} from the frames beside it")
    } else {
        return Ok(());
    };
    Err(Error::new(cause)
        .with_remedy("Put the first frame at time zero, or move the shot to start on frame 0 or soon after")
        .about(Setting::KeepStart)
        .at("frames"))
}

/// A glTF that is being built.
struct Draft {
    scene: SceneBuilder,
    /// For each of the job's nodes, the glTF nodes that stand for it.
    stacks: Vec<NodeStack>,
    models: Vec<(usize, Vec<usize>)>,
}

fn document(job: &mut ExportJob) -> Result<GltfFile> {
    let (hierarchy, nodes, clip_planes) = (job.hierarchy(Nesting::Cues), job.nodes, ClipPlanes::new(job.bake));
    let mark = BakeMark { fps: job.bake.fps(), frames: job.bake.frames, frame_at_zero: job.zero };
    // The meshes are added at once, so that their textures are painted while the first keys are placed.
    let begin = |job: &mut ExportJob| {
        let mut scene = SceneBuilder::default();
        let models = add_models(job, &mut scene)?;
        let stacks: Vec<NodeStack> =
            nodes.iter().map(|node| scene.add_stack(&node.name, (node.original(), node.prop()))).collect();
        let compared = stacks.iter().zip(nodes).filter(|(_, node)| job.is_compared(node));
        compared.for_each(|(stack, _)| scene.mark(stack, &mark));
        Ok(Draft { scene, stacks, models })
    };
    let Draft { mut scene, stacks, models } = job.write_nodes(&hierarchy, begin, |job, draft, place, channels| {
        for channel in channels {
            add_channel(job, &mut draft.scene, &mut draft.stacks[place], (&nodes[place], &clip_planes), channel);
        }
    })?;
    for (place, stack) in stacks.iter().enumerate() {
        scene.hang(stack, hierarchy.parent(place).map(|parent| &stacks[parent]));
    }
    models.into_iter().for_each(|(owner, tops)| scene.adopt(stacks[owner].innermost(), tops));
    scene.add_markers(job.bake.markers().iter().map(|marker| (marker.frame, marker.name.as_str())));
    let (document, warnings) = scene.finish();
    job.report.warnings.extend(warnings);
    Ok(document)
}

fn add_channel(
    job: &mut ExportJob,
    scene: &mut SceneBuilder,
    stack: &mut NodeStack,
    (node, clip_planes): (&SceneNode, &ClipPlanes),
    channel: &FittedChannel,
) {
    match channel {
        NodeChannel::Position(it) => drive(scene, stack.outermost(), it),
        NodeChannel::Upright(it) => drive(scene, stack.outermost(), it),
        NodeChannel::Children => stack.close(),
        NodeChannel::Sag(it) => {
            let inner = scene.open(stack, "Sag");
            drive(scene, inner, it);
        }
        NodeChannel::Squash(it) => it.track().into_iter().for_each(|factors| scene.squash(stack, factors)),
        NodeChannel::Rubber(it) => it.track().into_iter().for_each(|shape| scene.deform(stack, shape)),
        NodeChannel::Rotation(it) => {
            let inner = scene.open(stack, "Roll");
            drive(scene, inner, it);
        }
        NodeChannel::Radius(it) => {
            let inner = scene.open(stack, "Size");
            drive(scene, inner, it);
        }
        NodeChannel::Scale(factors) => scene.scale(stack, *factors),
        NodeChannel::FieldOfView(it) => {
            let Some((lens, fov)) = node.lens().zip(node.field_of_view(job.bake.frames[0])) else { return };
            scene.attach_camera(stack.outermost(), fov.to_radians(), lens.aspect, clip_planes.of(node));
            let Some(zoom) = it.track() else { return };
            scene.animate_fov(stack.outermost(), zoom);
            job.report.warnings.push(format!(
                "the keyed field of view of \"{}\" is written with KHR_animation_pointer, which many players ignore. They keep that of the first frame",
                node.name
            ));
        }
        NodeChannel::Visibility(FittedValue::Still(true)) => {}
        NodeChannel::Visibility(it) => scene.switch(stack, it.first(), it.track()),
    }
}

fn drive<const N: usize, V: TrackValue<N>>(scene: &mut SceneBuilder, node: usize, value: &FittedValue<V>) {
    match value {
        FittedValue::Still(value) => scene.rest(node, *value),
        FittedValue::Keys(track, _) => scene.animate(node, track),
    }
}

/// Adds the glTF file of every node that has one. Gives that node's place in the list, and the file's top nodes.
fn add_models(job: &mut ExportJob, scene: &mut SceneBuilder) -> Result<Vec<(usize, Vec<usize>)>> {
    let can_carry = |node: &&SceneNode| matches!(node.kind, NodeKind::Object(_) | NodeKind::Scenery(_));
    let taken: HashSet<String> = job.nodes.iter().filter(can_carry).map(|node| node.name.clone()).collect();
    let mut models: Vec<(usize, &String, &PlacedModel)> =
        job.nodes.iter().enumerate().filter_map(|(place, node)| Some((place, &node.name, node.model()?))).collect();
    // Only the first file keeps its indices. Unknown extensions may hold indices, so a file with any goes first.
    models.sort_by_key(|(.., placed)| placed.model.document.foreign_extensions().is_empty());
    let add = |(place, name, placed): (usize, &String, &PlacedModel)| {
        let PlacedModel { model, clips, fit: (scale, rotation, position), start, .. } = placed;
        let clock = &job.nodes[place].clock;
        let (zero, [first, last]) = (clock.screen_time(job.zero), job.bake.frames);
        let warp = |keys: &[f64], is_stepped: bool| {
            // Between its keys a warp bends the clip, so it is also read four times in each frame.
            let quarters =
                whole_frames([4.0 * first, 4.0 * last]).filter(|_| !is_stepped).map(|it| clock.screen_time(it / 4.0));
            let keys = clock.breaks(keys.iter().map(|time| time + start).collect());
            let times = pieces(clock.screen_time(first), clock.screen_time(last), quarters.chain(keys));
            let shown = |time: f64| clock.to_motion(if is_stepped { time + clock.screen_time(1e-4) } else { time });
            times.into_iter().map(|time| [time - zero, shown(time) - start]).collect()
        };
        let warp = Some(&warp as &ClipWarp).filter(|_| clock.is_warped());
        let delay = Delay { seconds: start - zero, frame_time: clock.screen_time(1.0), warp };
        let (tops, warnings) = scene.add_model(model, clips, delay, name, &taken).map_err(|error| error.of(name))?;
        job.report.warnings.extend(warnings.iter().map(|warning| format!("in the file of \"{name}\", {warning}")));
        if placed.fit == (1.0, DQuat::IDENTITY, DVec3::ZERO) {
            return Ok((place, tops));
        }
        let own_name = (1..).map(|count| name.clone() + &"_model".repeat(count)).find(|it| !taken.contains(it));
        let holder = scene.add_node(&own_name.unwrap_or_default());
        scene.place(holder, *position, *rotation, DVec3::splat(*scale));
        scene.adopt(holder, tops);
        Ok((place, vec![holder]))
    };
    models.into_iter().map(add).collect()
}
