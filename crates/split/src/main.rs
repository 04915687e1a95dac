//! Finishes what `wasm-split` began. That tool moves functions to the rest of the engine, and leaves all data in the
//! first part. This one moves the constants that no function of the first part can reach.

mod module;
mod reach;

use std::collections::HashSet;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use wasm_encoder::{CustomSection, RawSection, Section};
use wasmparser::{Parser, Payload};

use module::Module;

fn main() -> Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [command, path] if command == "strip" => Ok(fs::write(path, stripped(&fs::read(path)?)?)?),
        [command, linked, first, rest] if command == "constants" => move_constants(linked, first, rest),
        _ => bail!("usage: planscope-split strip MODULE | constants LINKED FIRST REST"),
    }
}

/// Without custom sections: names, and the linker's records.
fn stripped(file: &[u8]) -> Result<Vec<u8>> {
    let mut module = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(file) {
        let payload = payload?;
        if let Some((id, range)) =
            payload.as_section().filter(|_| !matches!(payload, Payload::CustomSection(_)))
        {
            module.section(&RawSection { id, data: &file[range.start.try_into()?..range.end.try_into()?] });
        }
    }
    Ok(module.finish())
}

/// They become zeros in the first part. The rest gets a section `constants`: an address, then the bytes that
/// belong there, with zeros for those that stayed.
fn move_constants(linked_path: &str, first_path: &str, rest_path: &str) -> Result<()> {
    let symbols = |path| fs::read_to_string(format!("{path}.symbols"));
    let (first_symbols, rest_symbols) = (symbols(first_path)?, symbols(rest_path)?);
    // The rest also lists the functions that it imports from the first part.
    let moved = &names(&rest_symbols) - &names(&first_symbols);

    let (linked_file, mut first) = (fs::read(linked_path)?, stripped(&fs::read(first_path)?)?);
    let linked = Module::read(&linked_file)?;
    let place = Module::read(&first)?.constants()?.clone();
    let constants = &linked_file[linked.constants()?.bytes.clone()];
    let sooner = &mut first[place.bytes];
    ensure!(sooner == constants, "the first part does not have the linker's constants");

    let mut later = constants.to_vec();
    sooner.fill(0);
    for range in reach::constants_in_use(&linked, &moved) {
        sooner[range.clone()].copy_from_slice(&constants[range.clone()]);
        later[range].fill(0);
    }

    let mut rest = stripped(&fs::read(rest_path)?)?;
    let data = [&place.address.to_le_bytes()[..], &later].concat();
    CustomSection { name: "constants".into(), data: data.into() }.append_to(&mut rest);
    fs::write(first_path, first)?;
    Ok(fs::write(rest_path, rest)?)
}

/// `wasm-split --symbolmap` writes a line `INDEX:NAME` for each function.
fn names(symbols: &str) -> HashSet<&str> {
    symbols.lines().filter_map(|line| Some(line.split_once(':')?.1)).collect()
}
