//! One name can be encoded in two ways, with its accents joined to their letters or apart. Each reference is given the
//! form of the name that it refers to, so that nothing else need know of this.

use super::fields::{Field, FieldMut, HasFields, Reference, Shared};
use super::whole::Shot;
use crate::names::{composed, find_named};
use std::borrow::Cow;
use std::collections::HashMap;

impl Shot {
    /// `name` as the object, the set or the table that has it encodes it.
    pub(crate) fn spelling(&self, name: &str) -> String {
        find_named(|| self.names(), |own| own, name).unwrap_or(name).to_owned()
    }

    pub(crate) fn respell_references(&mut self) {
        let changes = self.misspelt();
        if !changes.is_empty() {
            for name in self.fields_mut().into_iter().flat_map(FieldMut::names_mut) {
                if let Some(own) = changes.get(name) {
                    name.clone_from(own);
                }
            }
        }
    }

    /// The same for a shot that a program has built. It is copied only if that changes it.
    pub(super) fn respelt(&self) -> Cow<'_, Self> {
        let mut shot = Cow::Borrowed(self);
        if !self.misspelt().is_empty() {
            shot.to_mut().respell_references();
        }
        shot
    }

    /// Each reference that is in another form than its name, with that name.
    fn misspelt(&self) -> HashMap<String, String> {
        let accented: HashMap<_, _> =
            self.names().filter(|name| !name.is_ascii()).map(|name| (composed(name), name)).collect();
        if accented.is_empty() {
            return HashMap::new();
        }
        let change = |reference| match reference {
            Reference::Object(name) | Reference::Parent(name) | Reference::Set(name) | Reference::Table(name) => {
                let own = accented.get(&composed(name)).filter(|own| **own != name)?;
                Some((name.to_owned(), (*own).to_owned()))
            }
            Reference::File(..) => None,
        };
        let named = |field| {
            if let Field::<Shared>::Met(name) = field {
                vec![Reference::Set(name.as_str())]
            } else {
                field.references()
            }
        };
        self.fields().into_iter().flat_map(named).filter_map(change).collect()
    }
}
