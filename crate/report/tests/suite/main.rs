mod blocks;
mod contention;
mod findings;
mod own_code;
mod properties;
