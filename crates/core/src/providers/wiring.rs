//! Following a resource's provider up through the modules that pass or inherit it.

use crate::ProviderAddress;
use crate::config::{Config, Module, ModuleId, ProviderBlock, ProviderRef};

pub fn resolve_provider(config: &Config, module: ModuleId, reference: &ProviderRef) -> ProviderAddress {
    let mut place = &config.modules[module];
    let source = place.module.provider_source(&reference.name);
    let mut address =
        ProviderAddress { module: place.address.clone(), source, alias: reference.alias.clone() };
    while let (None, Some((parent, call))) = (provider_block(&place.module, &address), &place.parent) {
        let passed = call.providers.iter().find(|(inner, _)| names(&place.module, inner, &address));
        match passed {
            Some((_, outer)) => address.alias.clone_from(&outer.alias),
            // Only a default configuration is inherited without being passed.
            None if address.alias.is_some() => break,
            None => {}
        }
        place = &config.modules[*parent];
        address.module = place.address.clone();
    }
    address
}

pub fn provider_block<'a>(module: &'a Module, address: &ProviderAddress) -> Option<&'a ProviderBlock> {
    module
        .providers
        .iter()
        .find(|(reference, _)| names(module, reference, address))
        .map(|(_, block)| &**block)
}

fn names(module: &Module, reference: &ProviderRef, address: &ProviderAddress) -> bool {
    reference.alias == address.alias && module.provider_source(&reference.name) == address.source
}
