//! The panic handler.

use core::fmt::{self, Write};
use core::panic::PanicInfo;

use crate::arch;
use crate::runtime::ending;

/// As much of a message as fits. The heap may be what has failed.
struct Message(heapless::Vec<u8, 2048>);

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.0.capacity() - self.0.len());
        let outcome = self.0.extend_from_slice(&text.as_bytes()[..fitting]);
        if outcome.is_ok() && fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    let ([x, y, z], [block_x, block_y, block_z]) = (arch::thread_id(), arch::block_id());
    let mut message = Message(heapless::Vec::new());
    // An error only cuts it short.
    let _ = write!(message, "thread ({x},{y},{z}) of block ({block_x},{block_y},{block_z}) {info}");
    ending::panic(&message.0).halt()
}
