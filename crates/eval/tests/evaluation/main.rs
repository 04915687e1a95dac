mod behaviours;
mod fixture;
mod tables;
