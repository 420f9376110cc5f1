//! The metadata of an AMD code object, which is MessagePack in an ELF note.

use object::read::elf::SectionHeader;
use object::{LittleEndian, Object};
use rmpv::Value;

use super::Elf;

const NT_AMDGPU_METADATA: u32 = 32;

/// The number of lanes in a wave, and each kernel's name and number of parameters.
pub(super) fn metadata(elf: &Elf<'_>) -> Option<(u32, Vec<(String, usize)>)> {
    let section = elf.section_by_name(".note")?;
    let mut notes =
        section.elf_section_header().notes(LittleEndian, elf.data()).ok()??.map_while(Result::ok);
    let note = notes.find(|note| note.n_type(LittleEndian) == NT_AMDGPU_METADATA)?;
    let root = rmpv::decode::read_value(&mut note.desc()).ok()?;
    let kernels = root["amdhsa.kernels"].as_array()?;
    let describe = |kernel: &Value| {
        // The runtime supplies the hidden ones.
        let is_explicit = |argument: &&Value| {
            argument[".value_kind"].as_str().is_some_and(|kind| !kind.starts_with("hidden_"))
        };
        let count = kernel[".args"].as_array().into_iter().flatten().filter(is_explicit).count();
        Some((kernel[".name"].as_str()?.to_owned(), count))
    };
    let lanes = kernels.first()?[".wavefront_size"].as_u64()?.try_into().ok()?;
    Some((lanes, kernels.iter().map(describe).collect::<Option<_>>()?))
}

/// A copy of a code object whose init and fini kernels are ordinary ones. HIP would run them while
/// it loads the image: before the mailbox is attached, and as well as the start-up code.
#[cfg(feature = "hip")]
pub fn without_automatic_kernels(code: &[u8]) -> Vec<u8> {
    let mut code = code.to_vec();
    for entry in [b"\xa5.kind\xa4init", b"\xa5.kind\xa4fini"] {
        if let Some(start) = code.windows(entry.len()).position(|bytes| bytes == entry) {
            code[start..][..entry.len()].copy_from_slice(b"\xa5.kind\xa4none");
        }
    }
    code
}
