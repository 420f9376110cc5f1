//! `time.h`.

mod calendar;
mod clock;
mod text;
mod zone;

pub use calendar::*;
pub use clock::*;
pub use text::*;
pub use zone::*;
