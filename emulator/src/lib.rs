//! Runs PTX kernels on the CPU.
