mod blocks;
mod contention;
mod findings;
mod properties;
