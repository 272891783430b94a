"""Opening, editing and baking shots."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._bake import Bake
from ._error import Error, checked
from ._options import File


def _plain(value: object, place: tuple[str | int, ...] = ()) -> object:
    """A shot's dict as JSON can hold it. It may have arrays and paths in it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item, (*place, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value)):
        return value
    where = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).lstrip(".")
    raise Error(
        f"{where}: a shot cannot hold {value!r:.80}. Give a finite number, text, a list or a dict.", place=place
    )


class Shot:
    """What moves where. Each edit keeps the rest of the shot in step, and changes nothing if it fails.

    For a change that has no method, edit `to_dict()` and make a new shot of that.
    """

    @checked
    def __init__(self, source: File | Mapping[str, Any]) -> None:
        """Opens a shot file, or takes a dict with the same fields, whose files are relative to the current folder."""
        if isinstance(source, Mapping):
            self._native = _native.Shot.from_json(json.dumps(_plain(source)))
        else:
            self._native = _native.Shot.open(source)

    def __reduce__(self) -> tuple[type[Shot], tuple[dict[str, Any]]]:
        return Shot, (self.to_dict(),)

    @staticmethod
    @checked
    def example(name: str) -> Shot:
        """One of the shots that come with Trundle."""
        shot = Shot.__new__(Shot)
        shot._native = _native.Shot.example(name)
        return shot

    @staticmethod
    def example_names() -> list[str]:
        """The names that `example` takes."""
        return _native.Shot.example_names()

    def to_dict(self) -> dict[str, Any]:
        """A copy of its fields, as version 2. If it came from a file, the files it names have their whole paths."""
        return dict(json.loads(self._native.to_json()))

    @checked
    def save(self, path: File) -> None:
        """Writes a shot file, with the files that it names relative to that. If it fails, an older file stays."""
        self._native.save(path)

    @checked
    def freeze(self, until: float | None = None, *, beside: File | None = None) -> Path:
        """Stores its throws and pool, up to a frame of the scene or else to the end, so that no edit changes them.

        The take is written beside the shot's file, or the shot file `beside`, and its path is given. Then `save`.
        """
        return Path(json.loads(self._native.freeze(until, beside))["file"])

    def unfreeze(self) -> Path | None:
        """Frees its motion. Gives the file of the take that it had, which is left on the disk."""
        take = self._native.unfreeze()
        return None if take is None else Path(take)

    @checked
    def set_key(self, name: str, frame: float, position: ArrayLike) -> None:
        """Keys an object's position. It must be on a keyed segment on that frame."""
        self._native.set_key(name, frame, _arrays.floats("position", position, 3).tolist())

    @checked
    def retime(self, name: str, old: Sequence[float], new: Sequence[float]) -> None:
        """Shifts and scales an object in time, so that the two frames `old` land on the two frames `new`."""
        self._native.retime(name, old, new)

    @checked
    def set_frame_rate(self, fps: float | str) -> None:
        """Changes the rate to such as 30 or "24000/1001", and renumbers frames so that the shot plays as it did."""
        self._native.set_frame_rate(str(fps))

    @checked
    def add_bounce(self, name: str, frame: float) -> float:
        """Keys a bounce that takes off on `frame`, and gives the frame that it lands on."""
        return self._native.add_bounce(name, frame)

    @checked
    def add_hit(self, ball: str, bat: str, frame: float, to: Sequence[float]) -> None:
        """Keys `bat` to hit `ball` on `frame`, wherever that then is, and sends the ball's centre `to` a place."""
        self._native.add_hit(ball, bat, frame, to)

    @checked
    def convert_to_keys(self, name: str, segment: int = 0, metres: float = 0.001) -> None:
        """Replaces a segment of an object's path with keys that move and spin it the same way, to within `metres`."""
        self._native.convert_to_keys(name, segment, metres)

    @checked
    def key_rotation(self, name: str) -> None:
        """Replaces the rule that turns an object with keys that turn it the same way."""
        self._native.key_rotation(name)

    @checked
    def make_ball(self, name: str, kind: str) -> None:
        """Gives a ball the size, mass, bounce and look of one from a game, such as "tennis" or "bowling"."""
        self._native.make_ball(name, kind)

    @checked
    def rack(self, table: str, game: Literal["8-ball", "9-ball"]) -> None:
        """Racks a pool table, and replaces its shots with a break."""
        self._native.rack(table, game)

    @checked
    def add_set(self, fields: Mapping[str, Any]) -> None:
        """Adds a set with the fields and defaults of a version 2 shot. If solid, it is ground for all that has one."""
        self._native.add_set(json.dumps(_plain(fields)))

    @checked
    def add_preset(self, preset: str, position: Sequence[float] = (0, 0, 0)) -> str:
        """Adds a ready-made prop or set, such as "domino", "pin_rack" or "goal", and gives its name."""
        return self._native.add_preset(preset, position)

    @checked
    def make_separate(self, name: str) -> list[str]:
        """Puts each copy of an object or a set into the shot as a thing of its own, and gives their names."""
        return self._native.make_separate(name)

    @checked
    def rename(self, old: str, new: str) -> None:
        """Renames an object, a set or a table, and everything that refers to it."""
        self._native.rename(old, new)

    @checked
    def delete(self, name: str) -> list[str]:
        """Deletes an object, a set or a table. Gives a sentence for each other change that this needed."""
        return self._native.delete(name)

    @checked
    def duplicate(self, name: str, delay: float = 0) -> list[str]:
        """Copies an object or a set with all that it carries, `delay` frames later. Gives the new names."""
        return self._native.duplicate(name, delay)

    @checked
    def set_parent(self, name: str, parent: str | None, frame: float | None = None) -> None:
        """Gives an object or a set a parent, or none. It stays where it is on `frame`, or else on the first."""
        self._native.set_parent(name, parent, frame)

    @checked
    def set_pivot(self, name: str, pivot: Sequence[float], frame: float | None = None) -> None:
        """Moves a set's pivot, in its own space. The set stays where it is on `frame`, or else on the first."""
        self._native.set_pivot(name, pivot, frame)

    @checked
    def spin(self, name: str, turns_a_minute: float, axis: str = "y") -> None:
        """Makes an object or a set turn steadily about its own "x", "y" or "z". Zero stops it."""
        self._native.spin(name, turns_a_minute, axis)

    @checked
    def transform_path(self, name: str, matrix: ArrayLike) -> None:
        """Moves, turns and scales all of an object's motion, by a (4, 4) matrix whose last column moves it."""
        self._native.transform_path(name, _arrays.matrices("matrix", matrix))

    @checked
    def slow_motion(self, frames: Sequence[float], speed: float) -> float:
        """Plays from the first of two frames to the second at `speed`, eased. Gives how many frames the shot gains."""
        return self._native.slow_motion(frames, speed)

    @checked
    def bullet_time(
        self,
        frame: float,
        speed: float,
        length: float,
        *,
        on_contact: bool = True,
        circle: str | None = None,
        degrees: float = 180,
    ) -> float:
        """Plays `length` frames at `speed`, from the moment on `frame`. Gives how many frames the shot gains.

        That moment, or with `on_contact` an impact within half a frame of it, stays on that frame. `circle` names an
        object for a new camera to go round by `degrees`. A slow motion that the frame is already in is changed.
        """
        return self._native.bullet_time((frame, speed, length), on_contact, circle, degrees)

    @checked
    def remove_slow_motion(self, frame: float) -> None:
        """Takes out the slow motion that a frame is in, with the camera that circles during it."""
        self._native.remove_slow_motion(frame)

    @checked
    def fit_to_length(self, length: float, start: float | None = None) -> None:
        """Plays the shot faster or slower from the frame `start`, or else all of it, to last `length` frames."""
        self._native.fit_to_length(length, start)


ShotSource = Shot | File | Mapping[str, Any]


@checked
def bake(shot: ShotSource, files: Mapping[str, bytes] | None = None) -> Bake:
    """Works out the exact motion of a shot file, a dict with the same fields, or a `Shot`.

    With `files`, the sets and paths that it names are read from those bytes, and nothing from the disk.
    Ctrl+C stops a long simulation.
    """
    opened = shot if isinstance(shot, Shot) else Shot(shot)
    return Bake(opened._native.bake(None if files is None else dict(files)))
