//! How a program ends, when any number of threads may ask for that at once.
//!
//! Each way of ending has a [`Gate`] that lets one thread through. The work behind a gate returns,
//! and only then do the lanes trap or sleep: if it did not, a compiler could put the other lanes'
//! endless sleep first, which on AMD would stop the whole wave.

use core::ffi::{c_int, c_void};
use core::ops::Range;
use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};

use rpc_proto::{Opcode, Warp};

use super::sync::Hook;
use super::{host, signals, stream};
use crate::arch::{self, ThisWarp};

/// An element of the init or the fini array.
pub(crate) type Entry = *const extern "C" fn();

/// What is left to run of the fini array.
pub(crate) static mut DESTRUCTORS: Range<Entry> = ptr::null()..ptr::null();
pub(crate) static AT_EXIT: Handlers<16384> = Handlers::new();
pub(crate) static AT_QUICK_EXIT: Handlers<64> = Handlers::new();

/// Whether this group of lanes has told the host that the program is over.
#[must_use]
pub(crate) struct Told(bool);

impl Told {
    /// Ends the kernel if the host knows, and else waits for the thread that is telling it.
    #[inline(never)]
    pub(crate) fn halt(self) -> ! {
        while !MAY_LEAVE.get() {
            if self.0 {
                arch::trap();
            }
            ThisWarp.pause(u32::MAX);
        }
        arch::end_thread()
    }
}

/// Whether the host has asked the threads to end without a trap, which would harm MPS and profilers.
static MAY_LEAVE: super::sync::Flag = super::sync::Flag::new();

/// One more than the number of the thread that has passed, or 0.
struct Gate(AtomicU64);

impl Gate {
    const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    /// Runs `work` on the first thread to arrive, and again if a handler brings that one back.
    fn pass(&self, work: impl FnOnce() -> Told) -> Told {
        let group = arch::active_lanes();
        let told: bool = group.leads() && {
            let me = arch::thread_in_grid() + 1;
            // ORDERING: it picks a thread and guards no data.
            let owner = self.0.compare_exchange(0, me, Relaxed, Relaxed).err().unwrap_or(me);
            owner == me && work().0
        };
        group.sync();
        Told(group.any(told))
    }
}

/// What every way of ending does last, where a system would clean up after a process.
#[unsafe(no_mangle)]
pub(crate) static __libc_gpu_last_work: Hook = Hook::new();
pub(crate) use __libc_gpu_last_work as LAST_WORK;
/// Destroys the calling thread's `thread_local` objects.
#[unsafe(no_mangle)]
pub(crate) static __libc_gpu_thread_objects: Hook = Hook::new();
pub(crate) use __libc_gpu_thread_objects as THREAD_OBJECTS;
/// Destroys its values for the keys of `pthread_key_create`.
#[unsafe(no_mangle)]
pub(crate) static __libc_gpu_thread_values: Hook = Hook::new();
pub(crate) use __libc_gpu_thread_values as THREAD_VALUES;

/// What a thread does when it ends and the program goes on.
#[inline(always)]
pub(crate) fn leave_thread() {
    THREAD_OBJECTS.run();
    THREAD_VALUES.run();
}

/// Ends a thread that is waiting, if the program is over.
pub(crate) fn leave_if_over() {
    if MAY_LEAVE.get() {
        arch::end_thread()
    }
}

/// Ends the program with no more ado. `opcode` is `EXIT` or `ABORT`.
#[inline(never)]
pub(crate) fn tell_host(opcode: Opcode, status: c_int) -> Told {
    static GATE: Gate = Gate::new();
    GATE.pass(|| {
        LAST_WORK.run();
        MAY_LEAVE.set(host::last_words(opcode, status));
        Told(true)
    })
}

/// Runs the handlers and destructors, writes out every stream and ends the program.
pub(crate) fn exit(status: c_int) -> Told {
    exit_unless(status, || false)
}

/// The same, but it stops after the destructors if the caller then `goes_on` to end the kernel.
#[inline(always)]
pub(crate) fn exit_unless(status: c_int, goes_on: impl FnOnce() -> bool) -> Told {
    static GATE: Gate = Gate::new();
    GATE.pass(|| {
        THREAD_OBJECTS.run();
        AT_EXIT.run();
        // SAFETY: only the thread behind the gate is here, and the range is within the fini array.
        // An entry leaves the range before it runs, so a destructor may call `exit`.
        unsafe {
            while DESTRUCTORS.start != DESTRUCTORS.end {
                DESTRUCTORS.end = DESTRUCTORS.end.sub(1);
                DESTRUCTORS.end.read()();
            }
        }
        if goes_on() {
            return Told(false);
        }
        stream::flush_for_exit();
        tell_host(Opcode::EXIT, status)
    })
}

pub(crate) fn quick_exit(status: c_int) -> Told {
    static GATE: Gate = Gate::new();
    GATE.pass(|| {
        AT_QUICK_EXIT.run();
        tell_host(Opcode::EXIT, status)
    })
}

/// Prints `message` on standard error, once however many threads come here, and aborts.
pub(crate) fn abort(message: &[&[u8]]) -> Told {
    static GATE: Gate = Gate::new();
    GATE.pass(|| {
        // Standard error may be closed, and then there is nobody to tell.
        let _ = stream::STDERR.write_pieces_and_wait(message);
        signals::Handler::of(signals::ABORT).run(signals::ABORT, || (0, 0));
        stream::flush_for_exit();
        tell_host(Opcode::ABORT, 0)
    })
}

/// Prints `message` once, and ends the program as a fault does.
pub(crate) fn fault(message: &[u8]) -> Told {
    const SEGMENTATION_FAULT: c_int = 139;
    static GATE: Gate = Gate::new();
    GATE.pass(|| {
        // As in `abort`.
        let _ = stream::STDERR.write_pieces_and_wait(&[message]);
        tell_host(Opcode::EXIT, SEGMENTATION_FAULT)
    })
}

/// As [`abort`], for a panic of Rust's, which ends the program with status 101.
#[cfg(feature = "rust")]
pub(crate) fn panic(message: &[u8]) -> Told {
    static GATE: Gate = Gate::new();
    GATE.pass(|| {
        // As in `abort`.
        let _ = stream::STDERR.write_pieces_and_wait(&[message, b"\n"]);
        stream::flush_for_exit();
        tell_host(Opcode::EXIT, 101)
    })
}

/// A function to call at exit. PTX calls a function only with the exact type that it has.
#[derive(Clone, Copy)]
pub(crate) enum Handler {
    Plain(extern "C" fn()),
    WithArgument(extern "C" fn(*mut c_void), *mut c_void),
}

struct Slot {
    /// Null until the slot is filled, and again once it has run.
    function: AtomicPtr<()>,
    takes_argument: super::sync::Flag,
    argument: AtomicPtr<c_void>,
}

/// A stack of up to `N` handlers, which any thread may add to.
pub(crate) struct Handlers<const N: usize> {
    claimed: AtomicUsize,
    slots: [Slot; N],
}

impl<const N: usize> Handlers<N> {
    const fn new() -> Self {
        // SAFETY: every field is an atomic integer, pointer or `bool`, and zeros make it empty.
        unsafe { core::mem::zeroed() }
    }

    /// Returns 0, or -1 if there is no room.
    pub(crate) fn push(&self, handler: Handler) -> c_int {
        // ORDERING: it only hands out slots.
        let Some(slot) = self.slots.get(self.claimed.fetch_add(1, Relaxed)) else { return -1 };
        let function = match handler {
            Handler::Plain(function) => function as *mut (),
            Handler::WithArgument(function, argument) => {
                slot.takes_argument.set(true);
                // ORDERING: published by the store of `function`.
                slot.argument.store(argument, Relaxed);
                function as *mut ()
            }
        };
        // ORDERING: pairs with the Acquire in `run`, for the slot and what the handler will use.
        slot.function.store(function, Release);
        0
    }

    /// Calls the handlers, the latest first, those that they add included. One thread calls this.
    #[inline(always)]
    fn run(&self) {
        let (mut seen, mut next): (usize, usize) = (0, 0);
        loop {
            // ORDERING: `function` publishes each slot.
            let claimed = self.claimed.load(Relaxed).min(N);
            if claimed != seen {
                (seen, next) = (claimed, claimed);
            }
            next = next.wrapping_sub(1);
            let Some(slot) = self.slots.get(next) else { return };
            // ORDERING: pairs with the Release in `push`.
            let function = slot.function.swap(ptr::null_mut(), Acquire);
            if function.is_null() {
                continue;
            }
            // SAFETY: `push` stored a function of the type that `takes_argument` tells.
            unsafe {
                if slot.takes_argument.get() {
                    let function: extern "C" fn(*mut c_void) = core::mem::transmute(function);
                    function(slot.argument.load(Relaxed));
                } else {
                    core::mem::transmute::<*mut (), extern "C" fn()>(function)();
                }
            }
        }
    }
}
