"""The module, against closed forms."""

import copy
import inspect
import json
import math
import pickle
import signal
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import trundle

SLIDING = Path(__file__).parents[3] / "examples/sliding.glb"


def shot(radius=0.5, **more):
    keys = [{"frame": frame, "position": [frame / 12, radius, 0], "interpolation": "linear"} for frame in (0, 48)]
    ball = {"name": "Ball", "body": {"type": "ball", "radius": radius}, "path": [{"type": "keys", "keys": keys}]}
    return {"version": 1, "fps": 24, "frames": [0, 48], "objects": [{**ball, "ground": "floor"}], **more}


def dropped():
    fields = shot()
    fields["objects"][0]["path"] = [{"type": "ballistic", "frame": 0, "from": [0, 5.5, 0], "velocity": [1, 0, 0]}]
    return {**fields, "gravity": 10}


def assert_about_z(quaternions, angles, tolerance=1e-7):
    halves = np.asarray(angles) / 2
    expected = np.c_[0 * halves, 0 * halves, np.sin(halves), np.cos(halves)]
    assert np.minimum(abs(quaternions - expected).max(1), abs(quaternions + expected).max(1)).max() < tolerance


def test_poses_rates_and_matrices():
    bake, frames = trundle.bake(shot()), np.array([30.5, 0, 12])
    positions, quaternions = bake.poses("Ball", frames)
    assert positions[:, 0] == pytest.approx(frames / 12)
    assert_about_z(quaternions, -frames / 6)
    assert bake.velocities("Ball", [7])[0] == pytest.approx([2, 0, 0])
    assert bake.spins("Ball", [7])[0] == pytest.approx([0, 0, -4])
    assert bake.matrices("Ball", [12])[0] @ [0, 0.5, 0, 1] == pytest.approx(
        [1 + math.sin(2) / 2, 0.5 + math.cos(2) / 2, 0, 1]
    )
    assert (bake.names, bake.frames, bake.fps, bake.poses("Ball", [])[1].shape) == (["Ball"], (0, 48), 24, (0, 4))


def test_all_impacts_are_the_rows_that_an_export_lists(tmp_path):
    bake = trundle.bake(trundle.Shot.example("stairs"))
    report, listed = bake.export(tmp_path / "out.glb", impacts=tmp_path / "hits.csv"), bake.all_impacts()
    rows = [line.split(",") for line in (tmp_path / "hits.csv").read_text().splitlines()[1:]]
    assert report["impacts"] == len(listed) > 2
    assert [(row[0], float(row[1]), row[3], float(row[5]), float(row[7])) for row in rows] == [
        (one.object, one.frame, one.other, one.position[1], one.speed) for one in listed
    ]


def test_a_throw_meets_a_set_that_is_added_later():
    throw = {"type": "ballistic", "from": [0, 2, 0]}
    ball = {"name": "Ball", "body": {"type": "ball", "radius": 0.1}, "path": [throw]}
    shot = trundle.Shot({"version": 2, "fps": 24, "frames": [0, 96], "objects": [ball]})
    shot.add_set({"name": "Crate", "box": [1, 1, 1], "surface": {"grip": 2}})
    assert "ground" not in shot.to_dict()["objects"][0] and shot.to_dict()["sets"][0]["surface"] == {"grip": 2}
    assert trundle.bake(shot).poses("Ball", [96])[0][0, 1] == pytest.approx(1.1, abs=1e-4)


def test_topspin_on_a_marker_strobes():
    throw = {"type": "ballistic", "frame": "Go", "from": [0, 99, 0], "velocity": [0, 0, 1], "topspin": 4}
    ball = {"name": "Ball", "body": {"type": "ball"}, "path": [throw]}
    fields = {"version": 2, "fps": 24, "frames": [0, 24], "markers": [{"frame": 6, "name": "Go"}], "objects": [ball]}
    bake = trundle.bake(trundle.Shot(fields))
    assert bake.strobes == [{"object": "Ball", "frames": [6, 24], "degrees": pytest.approx(60), "limit": 45}]


def test_impacts_and_launches():
    first = trundle.bake(dropped()).impacts("Ball")[0]
    assert (first.other, first.frame, first.velocity_before[1]) == ("floor", pytest.approx(24), pytest.approx(-10))
    pinned = dropped()
    pinned["objects"][0]["path"][0]["pins"] = [{"bounce": 1, "position": [3, None, 0]}]
    bake = trundle.bake(pinned)
    assert bake.launches[0]["velocity"][0] * bake.impacts("Ball")[0].frame / 24 == pytest.approx(3, abs=1e-3)


def test_nudges_put_bounces_on_beats():
    fields = {**dropped(), "version": 2, "frames": [0, 96]}
    pins = [{"bounce": 1, "frame": 24}, {"bounce": 2, "frame": 49}]
    fields["objects"][0]["path"][0] |= {"restitution": 0.5, "friction": 0, "nudge": {"degrees": 0}, "pins": pins}
    (nudge,) = trundle.bake(fields).launches[0]["nudges"]
    assert (nudge["impact"], nudge["bounce"]) == (1, pytest.approx(25 / 24 - 1, abs=1e-3))


def test_a_hit_sends_the_ball_where_it_is_told():
    bat = {"name": "Bat", "box": [0.1, 2, 2], "position": [0, 0, 9]}
    edited = trundle.Shot({**dropped(), "version": 2, "frames": [0, 96], "floor": True, "sets": [bat]})
    edited.add_hit("Ball", "Bat", 12, np.array([-6, 0.5, 1]))
    hit, landing = trundle.bake(edited).impacts("Ball")[:2]
    assert (hit.other, hit.frame, landing.other) == ("Bat", 12, "floor")
    assert landing.position == pytest.approx([-6, 0.5, 1], abs=1e-3)


def test_a_dict_may_hold_arrays_and_its_files_may_be_bytes():
    fields = shot(np.float32(0.5))
    fields["objects"][0]["path"] = [{"type": "file", "file": Path("way.csv")}]
    bake = trundle.bake({**fields, "frames": np.array([0, 48])}, {"way.csv": b"frame,x,y,z\n0,0,0.5,0\n48,6,0.5,0\n"})
    assert bake.poses("Ball", [24])[0][0] == pytest.approx([3, 0.5, 0])


def test_export_diff_roll_and_check(tmp_path):
    a, b, rolled = tmp_path / "a.csv", tmp_path / "b.glb", tmp_path / "rolled.glb"
    assert trundle.bake(shot()).export(a)["keys"] == 49
    assert trundle.bake(shot(0.499)).export(b, tolerance_deg=0.01)["worst_rotation"]["error"] <= 0.01
    worst = trundle.diff(a, b)["worst_rotation"]
    assert (worst["frame"], worst["error"]) == (pytest.approx(48), pytest.approx(math.degrees(4 / 0.499 - 8), 1e-3))
    assert trundle.diff(a, b, tolerance_deg=1, tolerance_mm=2)["equal"]
    assert trundle.check(SLIDING)["slip"] > 0.99
    assert trundle.roll(SLIDING, rolled, node="Ball", keys="reduced")["balls"][0]["node"] == "Ball"
    assert trundle.check(rolled, node=["Ball"])["slip"] < 0.02


def test_a_wheel_is_steered_and_kept_on_the_ground():
    scene = trundle.Scene(24, (0, 24), up="y")
    scene.add("Wheel", ball={"radius": 0.5, "axle": "z", "ground": "floor", "steer": True, "keep_on_ground": True})
    for frame in scene.wanted_frames():
        matrix = np.eye(4)
        matrix[:3, 3] = 0.8 * frame / 24, 0.6, -0.6 * frame / 24
        scene.record(frame, [matrix])
    (roll,) = scene.roll()
    assert roll.shifts[:, 2] == pytest.approx(-0.1, abs=1e-5)
    assert roll.rotations[0, 1:] == pytest.approx([0, math.sqrt(0.1), 0, math.sqrt(0.9)], abs=1e-4)


def test_an_export_does_not_replace_its_own_input(tmp_path):
    (tmp_path / "way.csv").write_text("frame,x,y,z\n0,0,0.5,0\n48,6,0.5,0\n")
    fields = shot()
    fields["objects"][0]["path"] = [{"type": "file", "file": "way.csv"}]
    (tmp_path / "shot.json").write_text(json.dumps(fields))
    with pytest.raises(trundle.Error):
        trundle.bake(tmp_path / "shot.json").export(tmp_path / "way.csv")


def test_roll_path_on_a_mesh():
    square = [[-9, 1, -9], [9, 1, -9], [9, 1, 9], [-9, 1, 9]], [[0, 1, 2], [0, 2, 3]]
    assert_about_z(trundle.roll_path([0, 1, 3], [[0, 1.5, 0], [1, 1.5, 0], [4, 1.5, 0]], 0.5, square), [0, -2, -8])


def test_a_scene_asks_for_subframes_only_at_a_corner():
    scene, asked = trundle.Scene(24, (0, 20)), []
    scene.add("Ball", ball={"radius": 0.5})
    while frames := scene.wanted_frames():
        for frame in frames:
            matrix = np.eye(4)
            matrix[0, 3] = abs(frame - 7.5) / 10
            scene.record(frame, [matrix])
        asked += frames
    assert [frame for frame in asked if frame % 1] == [7.5]
    (roll,) = scene.roll()
    assert_about_z(roll.rotations[:, 1:], (7.5 - abs(roll.rotations[:, 0] - 7.5)) / 5, 1e-5)


def test_a_scene_in_centimetres_follows_ground_that_deforms():
    scene, square = trundle.Scene(24, (0, 20), unit=0.01), np.array([[-9, 0, -9], [-9, 0, 9], [9, 0, 9], [9, 0, -9]])
    above, triangles = np.eye(4), [[0, 1, 2], [0, 2, 3]]
    above[1, 3] = 50
    scene.add("Ball", above, ball={"radius": 0.5})
    scene.add("Belt", np.eye(4))
    for frame in range(21):
        vertices = 100 * square + (5 * frame, 0, 0)
        assert scene.is_near(frame, vertices) and not scene.is_near(frame, vertices + np.array([0, 300, 0]))
        scene.record_shape("Belt", frame, vertices, triangles)
    (roll,) = scene.roll()
    assert_about_z(roll.rotations[:, 1:], roll.rotations[:, 0] / 10, 1e-4)
    spans = np.diff(roll.checkpoints["frames"])
    assert np.allclose(roll.checkpoints["ground_move"], spans * (5, 0, 0), atol=1e-3)
    assert np.allclose(roll.checkpoints["arm"], (0, 50, 0), atol=1e-3)
    assert trundle.find_round(square, triangles) is None


def test_edits(tmp_path):
    edited = trundle.Shot(shot())
    untouched = copy.deepcopy(edited)
    edited.rename("Ball", "Hero")
    edited.set_key("Hero", 48, np.array([8, 0.5, 0]))
    edited.retime("Hero", (0, 48), (0, 24))
    edited.transform_path("Hero", [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]])
    (later,) = edited.duplicate("Hero", 6)
    edited.set_frame_rate("48/1")
    edited.add_set({"name": "Crate", "box": [1, 1, 1]})
    edited.key_rotation(later)
    edited.save(tmp_path / "edited.trundle.json")
    bake = trundle.bake(tmp_path / "edited.trundle.json")
    assert [bake.poses(name, [24])[0][0].tolist() for name in ("Hero", later)] == [[4, 0.5, 5], [2, 0.5, 5]]
    assert edited.to_dict()["objects"][0]["ground"] == ["floor", {"set": "Crate"}]
    assert edited.add_bounce("Hero", 4) > 4 and edited.slow_motion((10, 20), 0.5) > 0
    edited.set_parent(later, "Hero")
    assert edited.to_dict()["objects"][1]["parent"] == "Hero"
    edited.delete(later)
    assert trundle.bake(edited).names == ["Hero"] and trundle.bake(untouched).names == ["Ball"]


def test_bullet_time_keeps_a_kick_on_its_frame_and_is_fitted_to_a_length():
    kick = {"type": "ballistic", "frame": 24, "from": [0, 0.5, 0], "velocity": [12, 6, 0]}
    ball = {"name": "Ball", "body": {"type": "ball"}, "path": [kick]}
    shot = trundle.Shot({"version": 2, "fps": 24, "frames": [0, 48], "objects": [ball]})
    added = shot.bullet_time(24, 0.1, 40, circle="Ball", degrees=90)
    bake = trundle.bake(shot)
    assert bake.names == ["Ball", "Bullet Camera"] and shot.to_dict()["frames"] == [0, 48 + added]
    assert bake.poses("Ball", [24, 64])[0][:, 0].tolist() == pytest.approx([0, 2])
    shot.remove_slow_motion(30)
    shot.fit_to_length(96)
    assert trundle.bake(shot).poses("Ball", [48, 72])[0][:, 0].tolist() == pytest.approx([0, 6])


def test_a_matrix_that_would_lose_its_bottom_row_is_refused():
    edited, scene, moved = trundle.Shot(shot()), trundle.Scene(24, (0, 24)), np.eye(4)
    moved[:3, 3] = 1, 2, 3
    before, mesh = edited.to_dict(), scene.add_mesh(np.eye(3), [[0, 1, 2]])
    scene.add("Recorded")
    for call in (
        lambda matrix: edited.transform_path("Ball", matrix),
        lambda matrix: scene.add("Still", matrix=matrix),
        lambda matrix: scene.add("Carrier", matrix=moved, meshes=[(mesh, matrix)]),
        lambda matrix: scene.record(0, [matrix]),
    ):
        with pytest.raises(trundle.Error, match=r"bottom row .* is \(1, 2, 3, 1\).*Give its transpose"):
            call(moved.T)
        with pytest.raises(trundle.Error, match="only moves, turns and scales"):
            call(2 * moved)
    assert edited.to_dict() == before


def test_edits_of_simulations():
    thrown = trundle.Shot(dropped())
    thrown.make_ball("Ball", "tennis")
    before = trundle.bake(thrown).poses("Ball", range(49))[0]
    thrown.convert_to_keys("Ball")
    assert thrown.to_dict()["objects"][0]["path"][0]["type"] == "keys"
    assert abs(trundle.bake(thrown).poses("Ball", range(49))[0] - before).max() <= 1e-3
    pool = trundle.Shot(shot(objects=[], tables=[{"name": "Table"}]))
    pool.rack("Table", "9-ball")
    assert len(trundle.bake(pool).names) == 10


@pytest.mark.parametrize("name", ["golden.csv", "golden.glb"])
def test_a_golden_file(tmp_path, monkeypatch, name):
    golden = tmp_path / name
    monkeypatch.delenv("TRUNDLE_RENEW", raising=False)
    with pytest.raises(AssertionError, match="TRUNDLE_RENEW=1"):
        trundle.assert_golden(shot(), golden)
    trundle.assert_golden(shot(), golden, renew=True)
    trundle.assert_golden(trundle.bake(shot()), golden)
    with pytest.raises(AssertionError, match=r'worst rotation: 0\.91\d degrees, "Ball" on frame 48'):
        trundle.assert_golden(shot(0.499), golden)
    monkeypatch.setenv("TRUNDLE_RENEW", "1")
    trundle.assert_golden(shot(0.499), golden)
    trundle.assert_golden(shot(0.499), golden, renew=False)


def with_ball(**ball):
    scene = trundle.Scene(24, (0, 9))
    scene.add("Ball", ball=ball)
    return scene


BAD = [
    (lambda: trundle.bake(shot(0)), "invalid", ("objects", 0, "body", "radius")),
    (lambda: trundle.bake(shot(frames=[0, math.inf])), "invalid", ("frames", 1)),
    (lambda: trundle.bake("gone.trundle.json"), "io", ()),
    (lambda: trundle.bake(7), "invalid", ()),
    (lambda: trundle.check(__file__), "malformed", ()),
    (lambda: trundle.check(SLIDING, raduis=1), "invalid", ("raduis",)),
    (lambda: trundle.check(SLIDING, radius="big"), "invalid", ("radius",)),
    (lambda: trundle.check(SLIDING, ground=3), "invalid", ("ground",)),
    (lambda: trundle.bake(shot()).poses("Bal", [0]), "invalid", ("name",)),
    (lambda: trundle.bake(shot()).poses("Ball", [0, 1e300]), "invalid", ("frames", 1)),
    (lambda: trundle.bake(shot()).poses("Ball", ["one"]), "invalid", ("frames",)),
    (lambda: trundle.roll_path([0, 1], [[0, 1, 0], [1, 1]], 1), "invalid", ("centres",)),
    (lambda: trundle.roll_path([1, 0], [[0, 1, 0], [1, 1, 0]], 1), "invalid", ("times", 1)),
    (lambda: trundle.Shot(shot()).convert_to_keys("Ball", -1), "invalid", ()),
    (lambda: trundle.Shot(shot()).make_ball("Ball", "cannon"), "invalid", ("kind",)),
    (lambda: trundle.Scene(24, (5, 5)), "invalid", ("frames",)),
    (lambda: with_ball(amount=math.nan), "invalid", ("amount",)),
    (lambda: with_ball().roll(), "invalid", ()),
    (lambda: with_ball().record(0, []), "invalid", ("placings",)),
    (lambda: with_ball().add("Floor", np.eye(4), meshes=[(3, np.eye(4))]), "invalid", ("meshes", 0)),
]


@pytest.mark.parametrize(("call", "kind", "place"), BAD)
def test_bad_input_has_a_kind_and_a_place(call, kind, place):
    with pytest.raises(trundle.Error) as raised:
        call()
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.place, error.line) == (kind, place, None) and not str(error).startswith("line")


def test_an_error_in_a_file_has_its_line(tmp_path):
    (tmp_path / "shot.json").write_text('{"version": 1,\n"fps": 0, "frames": [0, 1]}')
    with pytest.raises(trundle.Error) as raised:
        trundle.bake(tmp_path / "shot.json")
    assert (raised.value.file, raised.value.line, raised.value.place) == (tmp_path / "shot.json", 2, ("fps",))


def test_other_threads_run_during_a_bake():
    """With so long a switch interval, the other thread runs only if the bake lets go of the lock."""
    opened, go, seen = trundle.Shot.example("break"), threading.Event(), []
    thread, interval = threading.Thread(target=lambda: seen.append(go.wait())), sys.getswitchinterval()
    thread.start()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(trundle.bake(opened) and seen for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_everything_public_has_a_docstring():
    for name in trundle.__all__:
        item = getattr(trundle, name)
        members = [member for own, member in vars(item).items() if own[0] != "_"] if inspect.isclass(item) else []
        assert all(inspect.getdoc(each) for each in [item, *members]), name


def test_a_frozen_take_outlasts_an_edit(tmp_path):
    drop = trundle.Shot(dropped())
    with pytest.raises(trundle.Error) as refusal:
        drop.freeze()
    assert refusal.value.place == ("beside",)
    take = drop.freeze(12, beside=tmp_path / "drop.trundle.json")
    assert take.parent == tmp_path.resolve()

    weightless = trundle.Shot({**drop.to_dict(), "gravity": 0})
    weightless.rename("Ball", "Hero")
    bake = trundle.bake(weightless)
    # It falls for half a second, and then keeps its 5 m/s.
    assert np.allclose(bake.poses("Hero", [6, 12, 24])[0][:, 1], [5.1875, 4.25, 1.75], atol=1e-4)
    assert bake.frozen_until == 12
    assert weightless.unfreeze() == take
    assert trundle.bake(weightless).poses("Hero", [24])[0][0, 1] == 5.5


@pytest.mark.parametrize("files", [None, {}])
def test_ctrl_c_stops_a_long_bake(files):
    def ball(n):
        throw = {"type": "ballistic", "from": [n % 10 * 0.11, 1 + n * 0.012, n // 10 % 10 * 0.11], "restitution": 1}
        return {"name": f"Ball {n}", "body": {"type": "ball", "radius": 0.05}, "path": [throw]}

    endless = trundle.Shot({"version": 2, "fps": 24, "frames": [0, 20000], "objects": [ball(n) for n in range(2000)]})
    began = time.monotonic()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        trundle.bake(endless, files)
    assert time.monotonic() - began < 5


def test_a_prop_falls_by_the_closed_form_and_its_copies_come_apart():
    made = trundle.Shot({"version": 2, "fps": 24, "frames": [0, 24], "objects": []})
    assert made.add_preset("pin_rack", [0, 1, 0]) == "Pin"
    baked = trundle.bake(made)
    assert baked.prop_names == [f"Pin {number}" for number in range(1, 11)]
    assert baked.poses("Pin 1", [6])[0][0] == pytest.approx([0, 1 - 9.81 / 32, 0], abs=0.005)
    assert (baked.fallen(1), baked.fallen()) == ([], baked.prop_names)
    assert made.make_separate("Pin") == baked.prop_names
    with pytest.raises(trundle.Error, match="pin_rack"):
        made.add_preset("pin_rock")
