//! The program's locale, and each thread's.

use core::ffi::c_int;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::{LC_ALL_MASK, Locale};
use crate::arch;
use crate::runtime::per_thread::per_thread;
use crate::runtime::sync::Flag;

static GLOBAL: AtomicI32 = AtomicI32::new(0);

/// Whether any thread has chosen a locale. A program that cannot has no storage for the choice.
static CHOSEN: Flag = Flag::new();

per_thread! {
    static CHOICE: c_int;
}

pub(super) fn global() -> Locale {
    // ORDERING: a locale is this one word.
    Locale(GLOBAL.load(Relaxed))
}

pub(super) fn set_global(locale: Locale) {
    // ORDERING: as in `global`.
    GLOBAL.store(locale.0, Relaxed);
}

/// What a choice has in its other bits. OpenMP runs no start-up code, and there this tells it from
/// garbage, and from the choice of a block that has had the same memory before.
fn seal() -> c_int {
    let [x, y, z] = arch::block_id();
    let block = x.wrapping_add(y.wrapping_mul(1021)).wrapping_add(z.wrapping_mul(65_521));
    (block.wrapping_add(0x2_B5C7) << 14 | 1 << 13) as c_int
}

#[inline(always)]
pub(super) fn of_thread() -> Option<Locale> {
    if !CHOSEN.get() {
        return None;
    }
    // SAFETY: the element is this thread's, and shared memory always holds some value.
    let choice = unsafe { CHOICE.get().read() };
    (choice & !LC_ALL_MASK == seal()).then_some(Locale(choice & LC_ALL_MASK))
}

pub(super) fn set_for_thread(locale: Option<Locale>) {
    CHOSEN.set(true);
    store(locale.map_or(0, |locale| seal() | locale.0));
}

/// Starts the calling thread in the program's locale.
pub(crate) fn enter_thread() {
    store(0);
}

fn store(choice: c_int) {
    // SAFETY: the element is this thread's.
    unsafe { CHOICE.get().write(choice) };
}
