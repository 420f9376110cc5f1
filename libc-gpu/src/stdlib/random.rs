//! Pseudo-random numbers: the sequence that glibc gives for each seed, shared by all threads.

use core::ffi::{c_int, c_long, c_uint};

use crate::runtime::sync::Mutex;

/// The largest result of `rand`.
pub const RAND_MAX: c_int = 2_147_483_647;

/// An additive generator: each number is the sum of those 3 and 31 places before it.
struct Generator {
    recent: [u32; 31],
    oldest: usize,
    seeded: bool,
}

static GENERATOR: Mutex<Generator> =
    Mutex::new(Generator { recent: [0; _], oldest: 0, seeded: false });

impl Generator {
    #[inline(never)]
    fn seed(&mut self, seed: c_uint) {
        let mut value = i64::from(seed.max(1) as i32);
        for slot in &mut self.recent {
            *slot = value as u32;
            value = (value * 16_807).rem_euclid(RAND_MAX.into());
        }
        (self.oldest, self.seeded) = (3, true);
        for _ in 0..10 * self.recent.len() {
            self.step();
        }
    }

    fn step(&mut self) -> u32 {
        let length = self.recent.len();
        let (oldest, third) = (self.oldest % length, (self.oldest + length - 3) % length);
        self.recent[oldest] = self.recent[oldest].wrapping_add(self.recent[third]);
        self.oldest = oldest + 1;
        self.recent[oldest]
    }
}

/// C17: the next number, from 0 to `RAND_MAX`.
#[unsafe(no_mangle)]
pub extern "C" fn rand() -> c_int {
    GENERATOR.with(|generator| {
        if !generator.seeded {
            generator.seed(1);
        }
        (generator.step() >> 1) as c_int
    })
}

/// C17: starts the sequence of `seed`.
#[unsafe(no_mangle)]
pub extern "C" fn srand(seed: c_uint) {
    GENERATOR.with(|generator| generator.seed(seed));
}

/// POSIX: as `rand`.
#[unsafe(no_mangle)]
pub extern "C" fn random() -> c_long {
    rand().into()
}

/// POSIX: as `srand`.
#[unsafe(no_mangle)]
pub extern "C" fn srandom(seed: c_uint) {
    srand(seed);
}

/// POSIX: the next number of a sequence that is the caller's own, and so needs no lock.
#[unsafe(no_mangle)]
pub extern "C" fn rand_r(state: &mut c_uint) -> c_int {
    [11, 10, 10].into_iter().fold(0, |number, bits: u32| {
        *state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (number << bits) | ((*state >> 16) % (1 << bits))
    }) as c_int
}
