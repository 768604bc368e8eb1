//! Writes git objects as one pack.

use std::io::Write;
use std::path::Path;

use git2::{Buf, ObjectType, Odb, Oid, Repository};

use super::sharing::Sharing;

/// Consecutive objects of a pack. Parts are filled independently, then written together.
#[derive(Default)]
pub struct Part(Vec<(ObjectType, Vec<u8>)>);

impl Part {
    pub fn add(&mut self, kind: ObjectType, content: &[u8]) -> Oid {
        self.0.push((kind, content.to_vec()));
        object_id(kind, content)
    }

    pub fn add_like_first(&mut self, _first: &[u8], content: &[u8]) -> Oid {
        self.add(ObjectType::Blob, content)
    }
}

pub fn object_id(kind: ObjectType, content: &[u8]) -> Oid {
    Oid::hash_object(kind, content).expect("hashing memory cannot fail")
}

pub fn write(parts: &[&Part], folder: &Path, _sharing: Sharing) -> anyhow::Result<()> {
    let scratch = Repository::from_odb(Odb::new()?)?;
    let memory = scratch.odb()?;
    memory.add_new_mempack_backend(1)?;
    let mut builder = scratch.packbuilder()?;
    for (kind, content) in parts.iter().flat_map(|part| &part.0) {
        builder.insert_object(memory.write(*kind, content)?, None)?;
    }
    let mut pack = Buf::new();
    builder.write_buf(&mut pack)?;
    let bank = Repository::open_bare(folder.join("../.."))?;
    let objects = bank.odb()?;
    let mut writer = objects.packwriter()?;
    writer.write_all(&pack)?;
    writer.commit()?;
    Ok(())
}
