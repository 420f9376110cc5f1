//! What freestanding C++ needs at link time, by the Itanium ABI. There are no exceptions.

mod new;
mod statics;

use crate::runtime::ending;

#[unsafe(no_mangle)]
extern "C" fn __cxa_pure_virtual() -> ! {
    ending::abort(&[b"pure virtual method called\n"]).halt()
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_deleted_virtual() -> ! {
    ending::abort(&[b"deleted virtual method called\n"]).halt()
}
