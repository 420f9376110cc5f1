//! Variables, allocations and kernel parameters.
//!
//! Each object starts a slot of the address space and is followed by a gap, so finding it is one
//! table look-up, and an access that strays from it hits no neighbour.

use std::ops::Range;

use memmap2::{MmapMut, MmapOptions};

use super::host::HostMemory;
use super::layout::{GLOBAL, PARAMETERS, SLOT_BYTES};
use super::{View, whereabouts};
use crate::report::MemoryError;

const MOST_OBJECT_BYTES: u64 = 1 << 38;
/// An object this large gets pages of its own, which cost nothing until they are touched.
const MAPPED_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    Writable,
    Constant,
}

enum Storage {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

pub struct Object {
    start: u64,
    storage: Storage,
    pub protection: Protection,
    description: String,
}

impl Object {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match &self.storage {
            Storage::Heap(bytes) => bytes,
            Storage::Mapped(bytes) => bytes,
        }
    }

    #[inline]
    fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.storage {
            Storage::Heap(bytes) => bytes,
            Storage::Mapped(bytes) => bytes,
        }
    }

    /// `address` is in one of the object's slots, so none of this can wrap.
    #[inline]
    fn range(&self, address: u64, size: usize) -> Range<usize> {
        let offset = address.wrapping_sub(self.start) as usize;
        offset..offset.wrapping_add(size)
    }
}

/// How many objects there were at some moment.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Memory {
    /// The first holds the kernel's parameters.
    objects: Vec<Object>,
    /// The object of each slot.
    slots: Vec<u32>,
    pub host: HostMemory,
}

impl Default for Memory {
    fn default() -> Memory {
        let parameters = Object {
            start: PARAMETERS,
            storage: Storage::Heap(Vec::new()),
            protection: Protection::Constant,
            description: "the kernel's parameter space".to_owned(),
        };
        Memory { objects: vec![parameters], slots: vec![0], host: HostMemory::default() }
    }
}

impl Memory {
    pub fn allocate(&mut self, size: u64) -> Result<u64, MemoryError> {
        self.create(size, Protection::Writable, "an allocation".to_owned())
    }

    /// Makes a zeroed object and returns its address.
    pub fn create(
        &mut self,
        size: u64,
        protection: Protection,
        description: String,
    ) -> Result<u64, MemoryError> {
        let start = GLOBAL.start + self.slots.len() as u64 * SLOT_BYTES;
        if size > MOST_OBJECT_BYTES || start + size + 2 * SLOT_BYTES > GLOBAL.end {
            return Err(MemoryError::Exhausted(size));
        }
        let storage = if size < MAPPED_BYTES {
            Storage::Heap(vec![0; size as usize])
        } else {
            let pages = MmapOptions::new().len(size as usize).no_reserve_swap().map_anon();
            Storage::Mapped(pages.map_err(|_| MemoryError::Exhausted(size))?)
        };
        let slots = (size + SLOT_BYTES / 2).div_ceil(SLOT_BYTES) as usize;
        self.slots.resize(self.slots.len() + slots, self.objects.len() as u32);
        self.objects.push(Object { start, storage, protection, description });
        Ok(start)
    }

    pub fn mark(&self) -> Mark {
        Mark(self.objects.len())
    }

    pub fn release_since(&mut self, Mark(count): Mark) {
        self.objects.truncate(count);
        self.slots.retain(|&object| (object as usize) < count);
    }

    pub fn set_parameters(&mut self, bytes: &[u8]) {
        self.objects[0].storage = Storage::Heap(bytes.to_vec());
    }

    #[inline]
    fn index(&self, address: u64) -> Option<usize> {
        let slot = address.wrapping_sub(GLOBAL.start) / SLOT_BYTES;
        self.slots.get(slot as usize).map(|&index| index as usize)
    }

    /// The object in whose slots `address` lies, even if it is out of the object's bounds.
    #[inline]
    pub fn object(&self, address: u64) -> Option<&Object> {
        self.objects.get(self.index(address)?)
    }

    #[inline]
    fn object_mut(&mut self, address: u64) -> Option<&mut Object> {
        let index = self.index(address)?;
        self.objects.get_mut(index)
    }

    #[inline]
    pub fn readable(&self, address: u64, size: usize) -> Option<&[u8]> {
        let object = self.object(address)?;
        object.bytes().get(object.range(address, size))
    }

    /// The object in whose slots `address` lies, unless it is constant and the kernel `writes`.
    #[inline(always)]
    pub fn view(&mut self, address: u64, writes: bool) -> Option<View> {
        let object = self.object_mut(address)?;
        let allowed = !writes || object.protection == Protection::Writable;
        let (start, bytes) = (object.start, object.bytes_mut());
        allowed.then_some(View { start, size: bytes.len() as u64, bytes: bytes.as_mut_ptr() })
    }

    pub fn read(&self, address: u64, into: &mut [u8]) -> Result<(), MemoryError> {
        if let Some(bytes) = self.readable(address, into.len()) {
            into.copy_from_slice(bytes);
            return Ok(());
        }
        self.host.read(address, into)
    }

    /// Writes on behalf of the host, which may also change constant memory.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), MemoryError> {
        let Some(object) = self.object_mut(address) else { return self.host.write(address, bytes) };
        let range = object.range(address, bytes.len());
        let out_of_bounds = MemoryError::OutOfBounds { address, size: bytes.len() as u64 };
        object.bytes_mut().get_mut(range).ok_or(out_of_bounds)?.copy_from_slice(bytes);
        Ok(())
    }

    /// Says where `address` lies relative to the nearest object, if one is near.
    pub fn describe(&self, address: u64) -> Option<String> {
        let Some(object) =
            self.object(address.saturating_add(SLOT_BYTES / 4)).or(self.object(address))
        else {
            return self.host.describe(address);
        };
        let offset = address.wrapping_sub(object.start) as i64;
        Some(whereabouts(offset, object.bytes().len() as u64, &object.description))
    }
}
