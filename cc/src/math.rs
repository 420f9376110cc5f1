//! Keeps maths away from the LLVM operations that the GPU back ends lack.
//!
//! `llvm.sin` and its kin crash both back ends or become rough approximations, and `frem` is
//! inexact on NVPTX. Neither back end can call a library in their place, so clang must make the
//! calls itself.

/// The builtins that become such an operation in any case: each one's name, the library's function
/// for it, and that function's result and parameters.
const REDIRECTED: [(&str, &str, &str, &str); 6] = [
    ("modf", "modf", "double", "double, double *"),
    ("modff", "modff", "float", "float, float *"),
    ("modfl", "modfl", "long double", "long double, long double *"),
    ("powi", "__powidf2", "double", "double, int"),
    ("powif", "__powisf2", "float", "float, int"),
    ("powil", "__powidf2", "double", "double, int"),
];

/// clang calls a function that may set `errno`. Behind `-Xclang`, this outlasts `-ffast-math` and
/// `-fno-math-errno`, and leaves the rest of their meaning alone.
const KEEP_CALLS: &str = "-fmath-errno";
const KEEP_MODF: [&str; 3] = ["-fno-builtin-modf", "-fno-builtin-modff", "-fno-builtin-modfl"];

/// What the device's half of an OpenMP program needs. It must follow the user's flags.
pub(crate) fn offload_flags() -> impl Iterator<Item = &'static str> {
    [KEEP_CALLS].into_iter().chain(KEEP_MODF).flat_map(|flag| ["-Xarch_device", flag])
}

/// What clang needs to compile maths, whatever the user's flags are.
pub(crate) fn compile_flags() -> Vec<String> {
    let mut flags = vec!["-Xclang".to_owned(), KEEP_CALLS.to_owned()];
    flags.extend(KEEP_MODF.map(str::to_owned));
    // A builtin needs no header, so each macro declares its function for itself.
    flags.extend(REDIRECTED.map(|(name, symbol, result, parameters)| {
        let local = format!("__libc_gpu_{name}");
        let declaration = format!("extern {result} {local}({parameters}) __asm__(\"{symbol}\")");
        format!("-D__builtin_{name}(x, y)=(__extension__({{ {declaration}; {local}(x, y); }}))")
    }));
    flags
}
