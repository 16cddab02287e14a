mod filters;
mod ownership;
mod ranges;
