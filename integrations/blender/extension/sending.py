"""Writes the selected scenery as a set of a shot."""

import tempfile
from pathlib import Path

import bpy
from bpy.types import Context

import trundle

from . import motion
from .importing import stem


def _export(context: Context, file: Path) -> None:
    moves = any(not motion.is_still(obj) for obj in context.selected_objects)
    render, base = context.scene.render, context.scene.render.fps_base
    # The exporter multiplies by the rate's base where it should divide.
    render.fps_base = 1 / base
    try:
        bpy.ops.export_scene.gltf(
            filepath=str(file),
            export_format="GLB",
            use_selection=True,
            use_active_scene=True,
            export_apply=True,
            export_gn_mesh=True,
            export_animations=moves,
            # This mode plays the scene, so constraints, drivers and parents that are not selected all count.
            export_animation_mode="SCENE",
            export_anim_scene_split_object=False,
            export_current_frame=True,
        )
    except RuntimeError as fault:
        raise trundle.Error(f"Blender's glTF exporter failed: {fault}") from fault
    finally:
        render.fps_base = base


def send(context: Context, file: Path, name: str) -> tuple[str, list[str]]:
    """Adds a set to the shot in `file`, which is made if it is missing, or renews that set. Gives what was done."""
    scene, file = context.scene, file.absolute()
    fps = scene.render.fps / scene.render.fps_base
    empty = {"version": 2, "fps": round(fps, 4), "frames": [scene.frame_start, scene.frame_end]}
    shot = trundle.Shot(file if file.exists() else empty)
    fields = shot.to_dict()
    model = file.with_name(f"{stem(file)}.{bpy.path.clean_name(name)}.glb")
    files = [Path(each["file"]).resolve() for each in fields.get("sets", []) if each["name"] == name and "file" in each]
    is_known = model.resolve() in files
    if model.exists() and not is_known:
        raise trundle.Error(f'{model} is there already, and is not the set "{name}" of this shot. Choose another name.')

    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        _export(context, Path(folder, model.name))
        Path(folder, model.name).replace(model)
    if not is_known:
        try:
            shot.add_set({"name": name, "file": model, "own_frames": True})
            shot.save(file)
        except trundle.Error:
            model.unlink()
            raise
    rate = trundle.bake({"version": 2, "fps": fields["fps"], "frames": [0, 1]}).fps
    warnings = [f"The shot is at {rate:.5g} fps and this scene at {fps:.5g}, so their frames differ."]
    return f'{"Renewed" if is_known else "Added"} the set "{name}" in {file.name}.', warnings * (abs(rate - fps) > 1e-3)
