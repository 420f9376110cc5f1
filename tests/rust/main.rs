//! The argument names what to do. Some of the tests fail on purpose.
#![no_std]

extern crate alloc;
#[macro_use]
extern crate libc_gpu;

mod lanes;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hint::black_box;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use core::time::Duration;

use libc_gpu::fs::{File, SeekFrom};
use libc_gpu::lanes::{sync_threads, thread_in_grid};
use libc_gpu::{clock, env, fs, io};

fn files() -> io::Result<()> {
    let file = File::with_mode("a b", c"w+")?;
    writeln!(file, "{:.3} {:?}", 2.0_f64 / 3.0, env::var("WORD"))?;
    println!("at {}", file.seek(SeekFrom::Start(2))?);
    let mut line = String::new();
    file.read_line(&mut line)?;
    io::stdin().read_line(&mut line)?;
    print!("{line}");
    file.close()?;
    fs::rename("a b", "kept")?;
    fs::write("large", [7; 9000])?;
    assert_eq!(fs::read("large")?, [7; 9000]);
    fs::remove("large")?;
    eprintln!("{}", fs::read("large").unwrap_err());
    fs::read("\0").map(drop)
}

fn values() {
    #[repr(align(256))]
    #[derive(Clone)]
    struct Wide(u8);
    let mut wide = Vec::new();
    (0..9).for_each(|index| wide.push(Wide(index)));
    assert!(wide.as_ptr().is_aligned() && wide[8].0 == 8 && wide[0].0 == 0);
    let boxed: Box<dyn Fn(u128) -> u128> = Box::new(|number| number / 3);
    println!("{} {}", boxed(black_box(u128::MAX)), dbg!(black_box(1e22) % 7.0));
    assert!(black_box(1e30_f64) as u128 == 1e30_f64 as u128 && black_box(-1.0_f32) as u128 == 0);
    assert!(black_box(f64::NAN) as i128 == 0 && black_box(f32::MIN) as i128 == i128::MIN);

    let start = clock::Instant::now();
    clock::sleep(Duration::from_millis(2));
    assert!(start.elapsed() >= Duration::from_millis(2));
    assert!(clock::unix_time().unwrap().as_secs() > 1_700_000_000);
}

/// A lock and a count of references, which race unless read-modify-writes keep their orderings.
fn atomics() {
    static LOCKED: AtomicBool = AtomicBool::new(false);
    static DONE: AtomicU32 = AtomicU32::new(0);
    static mut SHARED: Option<Arc<Vec<u32>>> = None;
    while LOCKED.swap(true, Ordering::Acquire) {}
    // SAFETY: the lock is held.
    let numbers = unsafe { (&raw mut SHARED).as_mut_unchecked() }
        .get_or_insert_with(|| Arc::new([1, 2].into()))
        .clone();
    if DONE.fetch_add(1, Ordering::Relaxed) == 39 {
        // SAFETY: as above.
        unsafe { SHARED = None };
        println!("all have come");
    }
    LOCKED.fetch_and(false, Ordering::Release);
    assert_eq!(numbers[1], 2);
}

#[main]
fn main() -> io::Result<()> {
    match env::args().nth(1).unwrap_or_default().as_str() {
        "files" => return files(),
        "values" => values(),
        "atomics" => atomics(),
        "lanes" => lanes::print(),
        _ => {
            sync_threads();
            assert!(thread_in_grid() < 5, "too {}", "many");
        }
    }
    Ok(())
}

#[test]
fn fails() {
    println!("said first");
    assert_eq!(black_box(1), 2);
}

#[test]
fn faults() {
    // SAFETY: it is not sound. The emulator must say so.
    unsafe { core::ptr::without_provenance::<u32>(black_box(8)).read_volatile() };
}

#[test]
#[should_panic]
fn panics_not() {}

#[should_panic(expected = "this")]
#[test]
fn panics_otherwise() {
    panic!("that");
}

#[test]
#[ignore = "to be counted"]
fn ignored() {}

#[test(blocks = 3, threads = 5)]
fn shaped() -> Result<(), [u32; 2]> {
    let shape = [libc_gpu::lanes::grid_size()[0], libc_gpu::lanes::block_size()[0]];
    if shape == [3, 5] { Ok(()) } else { Err(shape) }
}
