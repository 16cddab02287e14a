mod charts;
mod compare;
