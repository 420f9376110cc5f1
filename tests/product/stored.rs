//! An image from an earlier release runs in this one. `stored/` keeps one for each, never rebuilt.

use std::fs;
use std::process::Command;

use gpu_toolchain::process::output;
use libc_gpu_tests::Status;

use crate::program::{loader, run};

const RELEASES: [&str; 1] = ["0.1.0"];

#[test]
fn images_of_every_release_still_run() {
    for release in RELEASES {
        let packed = xtask::root().join(format!("tests/product/stored/{release}.ptx.gz"));
        let image = tempfile::NamedTempFile::new().unwrap();
        fs::write(&image, output(Command::new("gzip").arg("-dc").arg(packed)).unwrap()).unwrap();
        for (protocol, size) in [("auto", 100_001), ("llvm", -1)] {
            let options = ["--threads", "2", "--protocol", protocol];
            let outcome = run(loader().args(options).arg(image.path()).arg("x"));
            assert_eq!(
                (outcome.status, outcome.stdout, outcome.stderr),
                (Status::Code(7), format!("xxx\nxxx\n{size}\n"), String::new()),
                "{release} under {protocol}"
            );
            assert!(outcome.files["file"] == "x".repeat(100_000) + "\n");
        }
    }
}
