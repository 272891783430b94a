"""Times 500 dominoes and a strike beside Blender's rigid bodies.

Run it with a Python that has `bpy`, and give it the `trundle` program. Trundle is timed as a whole process, to a CSV.
Blender is timed over its steps alone, at its default 10 a frame, with sleeping off and on, and its best time counts.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

RUNS = 5
STRIKE = Path(__file__).parents[2] / "examples/strike.trundle.json"
Shot = dict[str, Any]


def dominoes() -> Shot:
    """They are ten times life size, which is the scale that Blender's margins are made for."""
    copies = {"count": 500, "offset": [0.267, 0, 0]}
    throw = {"type": "ballistic", "frame": 0, "from": [-0.5, 0.45, 0], "velocity": [3, 0, 0]}
    return {
        "version": 2,
        "fps": 24,
        "frames": [0, 1680],
        "sets": [{"name": "Domino", "box": [0.075, 0.48, 0.24], "mass": 9, "copies": copies}],
        "objects": [{"name": "Ball", "body": {"type": "ball", "radius": 0.1, "mass": 6}, "path": [throw]}],
    }


def trundle(shot: Shot, output: Path) -> float:
    source = output.with_name("shot.json")
    source.write_text(json.dumps(shot))
    start = time.perf_counter()
    subprocess.run([sys.argv[1], "bake", source, "-o", output], check=True, capture_output=True)
    return time.perf_counter() - start


def make_body(thing: Any, mass: float, shape: str) -> None:
    thing.animation_data_clear()
    bpy.context.scene.rigidbody_world.collection.objects.link(thing)
    bpy.context.view_layer.update()
    thing.rigid_body.mass, thing.rigid_body.collision_shape = mass, shape


def stage(shot: Shot, model: Path, sleeps: bool) -> list[Any]:
    """Builds the shot from its first frame, and gives its props."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(model))
    scene, (kind, *_), (ball, *_) = bpy.context.scene, shot["sets"], shot["objects"]
    bpy.ops.rigidbody.world_add()
    scene.rigidbody_world.collection = bpy.data.collections.new("Bodies")
    scene.frame_end = scene.rigidbody_world.point_cache.frame_end = shot["frames"][1] + 1
    props = [it for it in scene.objects if it.name.startswith(kind["name"] + " ")]
    # Blender takes an object's origin for its centre of gravity.
    lift = Vector((0, 0, kind.get("centre_of_gravity", [0, props[0].dimensions.z / 2])[1]))
    for mesh in {it.data for it in props}:
        for vertex in mesh.vertices:
            vertex.co -= lift
    for prop in props:
        prop.location += lift
        make_body(prop, kind["mass"], "BOX" if "box" in kind else "CONVEX_HULL")
        prop.rigid_body.use_deactivation = prop.rigid_body.use_start_deactivated = sleeps
    for other in [it for it in scene.objects if it not in props and it.name != ball["name"]]:
        bpy.data.objects.remove(other)
    bpy.ops.mesh.primitive_cube_add(size=400, location=(0, 0, -200))
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    bpy.context.object.rigid_body.collision_shape, bpy.context.object.rigid_body.friction = "BOX", 1
    # A body gets its first velocity from keys.
    thrown, (x, y, z) = scene.objects[ball["name"]], ball["path"][0]["velocity"]
    make_body(thrown, ball["body"]["mass"], "SPHERE")
    for frame in range(1, 7):
        thrown.rigid_body.kinematic = frame < 4
        thrown.keyframe_insert("location", frame=frame)
        thrown.keyframe_insert("rigid_body.kinematic", frame=frame)
        thrown.location += Vector((x, -z, y)) / shot["fps"]
    return props


def blender(shot: Shot, model: Path, sleeps: bool) -> tuple[float, int]:
    """The time, and how many props fell."""
    props, scene = stage(shot, model, sleeps), bpy.context.scene
    start = time.perf_counter()
    for frame in range(1, scene.frame_end + 1):
        scene.frame_set(frame)
    return time.perf_counter() - start, sum(it.matrix_world[2][2] < 0.866 for it in props)


def main() -> None:
    lines = []
    for name, shot in ("500 dominoes", dominoes()), ("A strike", json.loads(STRIKE.read_text())):
        with tempfile.TemporaryDirectory() as folder:
            model, rows = Path(folder, "start.glb"), Path(folder, "shot.csv")
            trundle({**shot, "frames": [0, 1], "warp": []}, model)
            own = statistics.median(trundle(shot, rows) for _ in range(RUNS))
            last = {row[0]: row for row in (line.split(",") for line in rows.read_text().splitlines()[1:])}
            props = [row for row in last.values() if row[0].startswith(shot["sets"][0]["name"] + " ")]
            fallen = sum(1 - 2 * (float(row[6]) ** 2 + float(row[8]) ** 2) < 0.866 for row in props)
            lines.append(f"{name}: Trundle {own:.3f} s, {fallen} fell")
            for sleeps in False, True:
                peer, fell = statistics.median_low(blender(shot, model, sleeps) for _ in range(3))
                lines.append(f"  Blender, sleeping {sleeps}: {peer:.3f} s, {fell} fell; {peer / own:.1f} times as long")
    print("", *lines, sep="\n")


if __name__ == "__main__":
    main()
