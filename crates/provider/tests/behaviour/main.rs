//! What users see of providers: whole runs on small configurations, and properties of every type.

mod api;
mod aws;
mod conditions;
mod every_type;
mod hashes;
mod plugins;
mod support;
mod upgrades;
mod utilities;
mod what_if;
