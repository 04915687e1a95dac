//! Where a WebAssembly module has its functions and data, and what the linker recorded about them.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use wasmparser::{
    Data, DataKind, DefinedDataSymbol, KnownCustom, Linking, Name, Operator, Parser, Payload, SymbolInfo,
    TypeRef,
};

/// The linker puts `.rodata` before `.data`.
pub const CONSTANTS: u32 = 0;

/// All ranges and positions are offsets into the module's file.
#[derive(Default)]
pub struct Module<'a> {
    /// By function index.
    pub names: HashMap<usize, &'a str>,
    /// By function index. An import has an empty one.
    pub bodies: Vec<Range<usize>>,
    pub segments: Vec<Segment>,
    /// Each place that holds the address of some data, in order.
    pub pointers: Vec<(usize, DefinedDataSymbol)>,
}

#[derive(Clone)]
pub struct Segment {
    pub address: i32,
    pub bytes: Range<usize>,
}

impl<'a> Module<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let mut module = Self::default();
        let (mut section_starts, mut symbols) = (Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(file) {
            let payload = payload?;
            section_starts.extend(payload.as_section().map(|(_, range)| range.start));
            match payload {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        module.bodies.extend(matches!(import?.ty, TypeRef::Func(_)).then_some(0..0));
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    module.bodies.push(body.range().start.try_into()?..body.range().end.try_into()?);
                }
                Payload::DataSection(segments) => {
                    module.segments =
                        segments.into_iter().map(|data| Segment::new(&data?)).collect::<Result<_>>()?;
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Name(subsections) => {
                        for subsection in subsections {
                            let Name::Function(names) = subsection? else { continue };
                            for naming in names {
                                let naming = naming?;
                                module.names.insert(naming.index as usize, naming.name);
                            }
                        }
                    }
                    KnownCustom::Linking(subsections) => {
                        for subsection in subsections {
                            let Linking::SymbolTable(table) = subsection? else { continue };
                            symbols = table.into_iter().collect::<Result<_, _>>()?;
                        }
                    }
                    KnownCustom::Reloc(relocations) => {
                        let start = section_starts[relocations.section_index() as usize];
                        for entry in relocations.entries() {
                            let entry = entry?;
                            // This kind of entry numbers a type, where all others number a symbol.
                            if entry.ty != wasmparser::RelocationType::TypeIndexLeb
                                && let SymbolInfo::Data { symbol: Some(target), .. } =
                                    symbols[entry.index as usize]
                            {
                                module.pointers.push(((start + u64::from(entry.offset)).try_into()?, target));
                            }
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        module.pointers.sort_by_key(|&(place, _)| place);
        Ok(module)
    }

    pub fn constants(&self) -> Result<&Segment> {
        self.segments.get(CONSTANTS as usize).context("the module has no data")
    }
}

impl Segment {
    fn new(data: &Data) -> Result<Self> {
        let DataKind::Active { offset_expr, .. } = &data.kind else { bail!("a segment is passive") };
        let Operator::I32Const { value: address } = offset_expr.get_operators_reader().read()? else {
            bail!("a segment has no fixed address");
        };
        let end = usize::try_from(data.range.end)?;
        Ok(Self { address, bytes: end - data.data.len()..end })
    }
}
