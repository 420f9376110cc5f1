//! What compilers call behind a program's back.
