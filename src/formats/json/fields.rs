//! How the states of the model are spelled in notes JSON.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::{Mapping, Place, Provenance, Release, is_false};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PlaceFields {
    release: Option<Release>,
    #[serde(skip_serializing_if = "is_false")]
    unreleased: bool,
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let release = self.release().cloned();
        PlaceFields { release, unreleased: *self == Self::Unreleased }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(match PlaceFields::deserialize(from)? {
            PlaceFields { release: None, unreleased: true } => Self::Unreleased,
            PlaceFields { release, .. } => release.into(),
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct MappingFields {
    #[serde(skip_serializing_if = "is_false")]
    mapped: bool,
    #[serde(skip_serializing_if = "is_false")]
    text_is_mapped: bool,
}

impl Serialize for Mapping {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        MappingFields { mapped: *self != Self::Unmapped, text_is_mapped: *self == Self::Reworded }
            .serialize(to)
    }
}

impl<'de> Deserialize<'de> for Mapping {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(match MappingFields::deserialize(from)? {
            MappingFields { text_is_mapped: true, .. } => Self::Reworded,
            MappingFields { mapped: true, .. } => Self::Reviewed,
            _ => Self::Unmapped,
        })
    }
}

impl Serialize for Provenance {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Self::History(order) = self { to.serialize_u32(*order) } else { to.serialize_none() }
    }
}

impl<'de> Deserialize<'de> for Provenance {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(from)?.map_or(Self::File, Self::History))
    }
}
