//! Cuts the library into archive members, one for each source file that exports something.
//!
//! A member holds its exports and whatever they reach, short of other members' functions. Anything
//! that two members both hold has a linkage that makes it one again in the program.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::api::Api;
use crate::ir::{Module, Symbol};

/// The name and the IR of each member.
pub(super) fn into_members(module: &mut Module, api: &Api) -> Vec<(String, String)> {
    let mut members: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut owners: HashMap<usize, &str> = HashMap::new();
    for (index, symbol) in module.symbols.iter_mut().enumerate() {
        if let Some(member) = api.source_of.get(&symbol.name) {
            members.entry(member).or_default().push(index);
            owners.insert(index, member);
        } else if symbol.is_local()
            && !(symbol.head.contains("= private") && symbol.head.contains(" constant "))
        {
            symbol.set_linkage("linkonce_odr hidden");
        }
    }
    let index_of: HashMap<&str, usize> = module
        .symbols
        .iter()
        .enumerate()
        .map(|(index, symbol)| (symbol.name.as_str(), index))
        .collect();

    let extract = |(member, mut pending): (&str, Vec<usize>)| {
        let mut reached: BTreeMap<usize, Symbol> = BTreeMap::new();
        while let Some(index) = pending.pop() {
            let symbol = &module.symbols[index];
            if reached.contains_key(&index) {
                continue;
            }
            if symbol.is_function() && owners.get(&index).is_some_and(|&owner| owner != member) {
                reached.insert(index, symbol.declaration());
            } else {
                // Only the host reads it, so no code would bring it along.
                if symbol.name == "__libc_gpu_server" {
                    pending.extend(index_of.get("__libc_gpu_version"));
                }
                pending.extend(symbol.references().filter_map(|name| index_of.get(name)));
                reached.insert(index, symbol.clone());
            }
        }
        let symbols: Vec<Symbol> = reached.into_values().collect();
        let trailer = needed_trailer(&module.trailer, &symbols);
        (
            member.to_owned(),
            Module { preamble: module.preamble.clone(), symbols, trailer }.to_string(),
        )
    };
    members.into_iter().map(extract).collect()
}

/// The trailer, less the numbered metadata that `symbols` do not reach. It is most of the text.
fn needed_trailer(trailer: &[String], symbols: &[Symbol]) -> Vec<String> {
    fn numbers(line: &str) -> impl Iterator<Item = u32> {
        line.split('!')
            .skip(1)
            .filter_map(|rest| rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok())
    }
    let number_of = |line: &str| line.split_once(' ')?.0.strip_prefix('!')?.parse::<u32>().ok();
    let nodes: HashMap<u32, &String> =
        trailer.iter().filter_map(|line| Some((number_of(line)?, line))).collect();
    let code = symbols.iter().flat_map(|symbol| [&symbol.head].into_iter().chain(&symbol.body));
    let unnumbered = trailer.iter().filter(|line| number_of(line).is_none());
    let mut pending: Vec<u32> =
        code.chain(unnumbered.clone()).flat_map(|line| numbers(line)).collect();
    let mut needed: BTreeSet<u32> = BTreeSet::new();
    while let Some(number) = pending.pop() {
        if let Some(line) = nodes.get(&number).filter(|_| needed.insert(number)) {
            pending.extend(numbers(line));
        }
    }
    unnumbered.chain(needed.iter().map(|number| nodes[number])).cloned().collect()
}
