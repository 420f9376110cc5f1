//! The extension's bulk memory. Each port has a window, owned by whoever owns the port.
//!
//! A window is cut into 16-byte units, and the lanes of a request take them in turn. Lanes that
//! copy in step thus touch neighbouring addresses, which the GPU joins into long bus transfers.

use core::marker::PhantomData;
use core::ops::Range;

use gpu_lanes::Warp;

use crate::device::Device;
use crate::extension::{Call, Extent, Reply};
use crate::port::{Ours, Port, Role};

/// The size of a window.
pub const WINDOW_BYTES: usize = 64 << 10;
const WINDOW_UNITS: u32 = (WINDOW_BYTES / size_of::<Unit>()) as u32;

/// The most that a lane can move in one access.
pub type Unit = u128;

/// The memory of one window.
pub type Window = [Unit; WINDOW_UNITS as usize];

/// One lane's units of a window, borrowed from a port that this side owns.
pub struct Share<'port> {
    first: *mut Unit,
    lanes: u32,
    port: PhantomData<&'port mut ()>,
}

impl Share<'_> {
    /// How many units each lane moves in a step when there are `lanes` of them.
    pub fn units_per_step(lanes: u32) -> usize {
        (WINDOW_UNITS / lanes.max(1)) as usize
    }

    /// Those of an extent's units that travel in step number `step`.
    pub fn units_in_step(&self, step: usize, extent: Extent) -> Range<usize> {
        let per_step = Self::units_per_step(self.lanes);
        step * per_step..((step + 1) * per_step).min(extent.units())
    }

    /// The lane's units, in order.
    #[inline]
    fn places(&self) -> impl Iterator<Item = *mut Unit> + use<> {
        let (first, lanes) = (self.first, self.lanes as usize);
        (0..Self::units_per_step(self.lanes))
            .map(move |index| first.wrapping_add(index.wrapping_mul(lanes)))
    }

    /// The whole window, if the lane has it to itself.
    pub fn whole(&mut self) -> Option<&mut [u8; WINDOW_BYTES]> {
        // SAFETY: the first unit of a lone lane is the window's, and the port is ours.
        (self.lanes == 1).then(|| unsafe { &mut *self.first.cast() })
    }

    /// Copies the lane's first units into `units`.
    #[inline]
    pub fn read(&self, units: &mut [[u8; 16]]) {
        for (unit, place) in units.iter_mut().zip(self.places()) {
            // SAFETY: the place is in the window and this lane's, and the port is ours.
            *unit = unsafe { place.read() }.to_le_bytes();
        }
    }

    /// Sets the lane's unit number `index`, if it has so many.
    pub fn set(&mut self, index: u32, unit: Unit) {
        let offset = index.saturating_mul(self.lanes);
        if offset.saturating_add(self.lanes) <= WINDOW_UNITS {
            // SAFETY: as in `read`; `first` is one of the window's first `lanes` units.
            unsafe { self.first.add(offset as usize).write(unit) };
        }
    }

    /// Copies `units` to the lane's first units.
    #[inline]
    pub fn write(&mut self, units: impl Iterator<Item = Unit>) {
        for (unit, place) in units.zip(self.places()) {
            // SAFETY: as in `read`.
            unsafe { place.write(unit) };
        }
    }

    /// Copies in the part of `bytes` that travels in `step`.
    #[inline]
    fn upload(&mut self, step: usize, bytes: &[u8]) {
        let extent = Extent::of(bytes);
        let (origin, full) =
            (bytes.as_ptr().wrapping_sub(extent.skew()).cast::<Unit>(), full_units(extent));
        let unit_at = |index: usize| match full.contains(&index) {
            // SAFETY: a full unit lies in `bytes`, at a multiple of 16.
            true => unsafe { origin.wrapping_add(index).read() },
            false => {
                let (skew, range) = piece(extent, index);
                partial_unit(skew, bytes.get(range).unwrap_or_default())
            }
        };
        self.write(self.units_in_step(step, extent).map(unit_at));
    }

    /// Copies out the part of `bytes` that travels in `step`.
    #[inline]
    fn download(&self, step: usize, bytes: &mut [u8]) {
        let extent = Extent::of(bytes);
        let full = full_units(extent);
        for (index, place) in self.units_in_step(step, extent).zip(self.places()) {
            // SAFETY: as in `read`.
            let unit = unsafe { place.read() };
            if full.contains(&index) {
                let origin = bytes.as_mut_ptr().wrapping_sub(extent.skew()).cast::<Unit>();
                // SAFETY: a full unit lies in `bytes`, at a multiple of 16.
                unsafe { origin.wrapping_add(index).write(unit) };
                continue;
            }
            let (skew, range) = piece(extent, index);
            let mut rest = unit >> (8 * skew);
            for byte in bytes.get_mut(range).unwrap_or_default() {
                *byte = rest as u8;
                rest >>= 8;
            }
        }
    }
}

/// The units that hold nothing but bytes of the extent.
#[inline]
fn full_units(extent: Extent) -> Range<usize> {
    extent.skew().min(1)..(extent.skew() + extent.length()) / 16
}

/// Where the data starts within unit `index`, and the bytes of the extent that the unit holds.
fn piece(extent: Extent, index: usize) -> (usize, Range<usize>) {
    let skew = extent.skew();
    let end = (16 * (index + 1) - skew).min(extent.length());
    if index == 0 { (skew, 0..end) } else { (0, 16 * index - skew..end) }
}

fn partial_unit(skew: usize, bytes: &[u8]) -> Unit {
    bytes.iter().rfold(0, |unit, &byte| unit << 8 | Unit::from(byte)) << (8 * skew)
}

impl Extent {
    /// Where the data of `units` starts within them, and which of the bytes it is.
    pub fn bytes_in(self, units: Range<usize>) -> (usize, Range<usize>) {
        let Some(last) = units.clone().next_back() else { return (0, 0..0) };
        let (skew, first) = piece(self, units.start);
        (skew, first.start..piece(self, last).1.end)
    }

    /// Unit `index` of this extent, from a copy of its bytes at any address.
    #[inline]
    pub fn gather(self, bytes: &[u8], index: usize) -> Unit {
        let start: Option<usize> = (16 * index).checked_sub(self.skew());
        if let Some(&full) = start.and_then(|start| bytes.get(start..self.length())?.first_chunk())
        {
            return Unit::from_le_bytes(full);
        }
        let (skew, range) = piece(self, index);
        partial_unit(skew, bytes.get(range).unwrap_or_default())
    }
}

impl<R: Role, W: Warp> Port<'_, R, W, Ours> {
    /// The share of the lane that has `rank` among the request's `lanes`.
    ///
    /// # Safety
    /// `windows` has a window for each port, `rank` is below `lanes`, and no other lane has it.
    pub unsafe fn share_of(&mut self, windows: *mut Window, lanes: u32, rank: u32) -> Share<'_> {
        let window = windows.wrapping_add(self.lock.place.index as usize);
        Share { first: window.cast::<Unit>().wrapping_add(rank as usize), lanes, port: PhantomData }
    }
}

impl<W: Warp> Port<'_, Device, W, Ours> {
    /// This lane's share of the window.
    ///
    /// # Safety
    /// `windows` is what the server announced.
    pub unsafe fn share(&mut self, windows: *mut Window) -> Share<'_> {
        let group = self.lock.group;
        // SAFETY: the caller vouches for `windows`, and the members of a group differ in rank.
        unsafe { self.share_of(windows, group.lanes().count(), group.rank()) }
    }

    /// Runs a call of the extension. Returns its result, and leaves unused `output` alone.
    ///
    /// # Safety
    /// `windows` is what the server announced.
    pub unsafe fn call(
        &mut self,
        windows: *mut Window,
        arguments: [u64; 3],
        input: &[u8],
        output: &mut [u8],
    ) -> i64 {
        let call = Call { arguments, input: Extent::of(input), output: Extent::of(output) };
        self.packet().put(&call);
        for step in 0.. {
            // SAFETY: the caller vouches for `windows`.
            unsafe { self.share(windows) }.upload(step, input);
            self.exchange();
            if !self.continues_after(step, call.input) {
                break;
            }
        }
        let reply: Reply = self.packet().get();
        let length = output.len().min(reply.length as usize);
        let output = &mut output[..length];
        for step in 0.. {
            // SAFETY: as above.
            unsafe { self.share(windows) }.download(step, output);
            if !self.continues_after(step, Extent::of(output)) {
                break;
            }
            self.exchange();
        }
        reply.result
    }

    fn continues_after(&self, step: usize, extent: Extent) -> bool {
        let group = self.lock.group;
        group.any(extent.units() > (step + 1) * Share::units_per_step(group.lanes().count()))
    }
}
