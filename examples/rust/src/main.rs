//! Prints the commonest words of a file: `cargo libc-gpu run -- FILE`.
#![no_std]

extern crate alloc;
#[macro_use]
extern crate libc_gpu;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use libc_gpu::{env, fs, io};

fn commonest(text: &str) -> Vec<(&str, u32)> {
    let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
    text.split_whitespace().for_each(|word| *counts.entry(word).or_default() += 1);
    let mut counts: Vec<(&str, u32)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

#[main]
fn main() -> io::Result<()> {
    let text = fs::read_to_string(env::args().nth(1).expect("name a file"))?;
    for (word, count) in commonest(&text).into_iter().take(3) {
        println!("{count:5} {word}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use libc_gpu::lanes;

    #[test]
    fn the_commonest_word_comes_first() {
        assert_eq!(super::commonest("a b b"), [("b", 2), ("a", 1)]);
    }

    #[test]
    #[should_panic(expected = "out of bounds")]
    fn an_empty_text_has_no_first_word() {
        let _ = super::commonest("")[0];
    }

    #[test(blocks = 2, threads = 64)]
    fn lanes_count_each_other() {
        let group = lanes::active();
        assert_eq!(group.sum(1), group.lanes().count());
    }
}
