//! The harness itself.

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::program::run;

#[test]
fn a_program_inherits_neither_signals_nor_the_umask_from_the_tests() {
    let mut command = Command::new("grep");
    // SAFETY: these calls are allowed between `fork` and `exec`, and the set is a live local.
    unsafe {
        command.pre_exec(|| {
            let mut blocked = std::mem::zeroed();
            libc::sigaddset(&mut blocked, libc::SIGTERM);
            libc::sigprocmask(libc::SIG_BLOCK, &blocked, std::ptr::null_mut());
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            libc::umask(0o077);
            Ok(())
        })
    };
    let outcome = run(command.args([
        "-cE",
        r"^(Umask:\s0022|Sig(Blk|Ign):\s.{8}[08]0{7})$",
        "/proc/self/status",
    ]));
    assert_eq!(outcome.stdout, "3\n");
}
