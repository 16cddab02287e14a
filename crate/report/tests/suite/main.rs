mod blocks;
mod contention;
mod findings;
mod heap_roles;
mod leaks;
mod own_code;
mod properties;
mod routes;
