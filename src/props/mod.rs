//! Things to look at: meshes and materials, and the props that are built in.

pub(crate) mod built_in;
mod extruded;
pub(crate) mod game_balls;
mod house;
mod image;
mod mesh;
pub(crate) mod net;
mod part_cache;
mod pictured;
pub(crate) mod pool;
pub(crate) mod profile;
mod round;
mod shell;
mod solids;
pub(crate) mod sphere;
mod track;

pub(crate) use house::house;
pub(crate) use image::Image;
pub(crate) use mesh::{Finish, Material, Mesh, MeshPart, Prop, Texture, TextureUse, to_linear, to_srgb};
pub(crate) use part_cache::PartCache;
pub(crate) use pictured::Pictures;
pub(crate) use shell::Shell;
pub(crate) use solids::Solid;
pub(crate) use track::Section;
