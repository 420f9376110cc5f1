//! Marks the tests that need NVIDIA's tools as ignored, where `cargo xtask test` has found none.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(no_cuda_tools)");
    println!("cargo::rerun-if-env-changed=NO_CUDA_TOOLS");
    if std::env::var_os("NO_CUDA_TOOLS").is_some() {
        println!("cargo::rustc-cfg=no_cuda_tools");
    }
}
