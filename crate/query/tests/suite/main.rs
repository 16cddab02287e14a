mod filters;
mod ownership;
mod ranges;
mod sources;
