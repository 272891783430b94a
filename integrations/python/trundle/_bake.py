"""Reading, exporting and comparing bakes."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Floats
from ._error import checked
from ._options import DiffOptions, ExportOptions, File, Report

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Impact(NamedTuple):
    """A moment at which a simulated ball hits something. `other` names that."""

    other: str
    frame: float
    position: Floats
    velocity_before: Floats
    velocity_after: Floats


class ListedImpact(NamedTuple):
    """One row of a shot's list of impacts: `object` hit `other`, and they closed at `speed` along the normal."""

    object: str
    frame: float
    other: str
    position: Floats
    speed: float


class Bake:
    """A shot's exact motion, from `trundle.bake`. It can be read on any frames, whole or not, in any order."""

    def __init__(self, native: _native.Bake) -> None:
        self._native = native

    def __repr__(self) -> str:
        return f"<trundle.Bake of {len(self.names)} objects, frames {self.frames[0]:g} to {self.frames[1]:g}>"

    @property
    def names(self) -> list[str]:
        """The objects, in the shot's order. If it has cuts, the camera that follows them comes last."""
        return self._native.names()

    @property
    def frames(self) -> tuple[float, float]:
        """The first and the last frame."""
        return self._native.frames()

    @property
    def fps(self) -> float:
        """Frames per second."""
        return self._native.fps()

    @property
    def warnings(self) -> list[str]:
        """Things that baked, but may not be what was meant."""
        return self._native.warnings()

    @property
    def frozen_until(self) -> float | None:
        """The last of the scene's frames that its frozen take holds, if it has one."""
        return self._native.frozen_until()

    @property
    def launches(self) -> list[Report]:
        """The launch that was found for each throw with pins or a route, with its nudges."""
        return list(json.loads(self._native.launches()))

    @property
    def strobes(self) -> list[Report]:
        """Each ball that turns too far in a frame for the eye to follow, with the frames on which it does."""
        return list(json.loads(self._native.strobes()))

    @checked
    def poses(self, name: str, frames: ArrayLike) -> tuple[Floats, Floats]:
        """An object's or a set's positions (n, 3) and quaternions (n, 4), in the world."""
        rows = self._native.poses(name, _arrays.frames(frames))
        return rows[:, :3].copy(), rows[:, 3:].copy()

    @checked
    def matrices(self, name: str, frames: ArrayLike) -> Floats:
        """Its matrices (n, 4, 4), with scale and squash too. The translation is the last column."""
        return self._native.matrices(name, _arrays.frames(frames)).reshape(-1, 4, 4)

    @checked
    def velocities(self, name: str, frames: ArrayLike) -> Floats:
        """Its velocities (n, 3), in metres per second."""
        return self._native.velocities(name, _arrays.frames(frames))

    @checked
    def spins(self, name: str, frames: ArrayLike) -> Floats:
        """Its angular velocities (n, 3), in radians per second."""
        return self._native.spins(name, _arrays.frames(frames))

    @checked
    def visible(self, name: str, frames: ArrayLike) -> NDArray[np.bool_]:
        """Whether an object or a set is seen (n,)."""
        return np.array(self._native.visible(name, _arrays.frames(frames)), bool)

    @property
    def prop_names(self) -> list[str]:
        """The names of its props. Each copy has its own."""
        return self._native.prop_names()

    @checked
    def fallen(self, frame: float | None = None) -> list[str]:
        """The props that lean over 30 degrees, or have dropped by their own height, on a frame: by default the last."""
        return self._native.fallen(self._native.frames()[1] if frame is None else frame)

    @checked
    def impacts(self, name: str) -> list[Impact]:
        """What a simulated ball hits, in order."""
        return [Impact(other, frame, *np.array(vectors)) for other, frame, *vectors in self._native.impacts(name)]

    def all_impacts(self) -> list[ListedImpact]:
        """Every simulated impact in time order, as `trundle bake --impacts` lists them. Two balls get one each."""
        rows = self._native.all_impacts()
        return [ListedImpact(name, frame, other, np.array(place), speed) for name, frame, other, place, speed in rows]

    @checked
    def export(
        self,
        path: File,
        keys: Literal["subframes", "frames", "reduced"] = "subframes",
        **options: Unpack[ExportOptions],
    ) -> Report:
        """Writes a .glb, .gltf, .usda, .csv or .chan file, as `trundle bake` does. If it fails, an older file stays.

        Options: tolerance_deg, tolerance_mm, keep_start, object, root, hierarchy and impacts.
        """
        return dict(json.loads(self._native.export(path, {"keys": keys, **options})))


@checked
def diff(a: File, b: File, **options: Unpack[DiffOptions]) -> Report:
    """Compares two .csv, .glb or .gltf files, as `trundle diff` does. A difference is not raised: see "equal".

    Options: tolerance_deg, tolerance_mm and strict.
    """
    return dict(json.loads(_native.diff(a, b, options)[0]))
