//! The teeth of a sawtooth.

/// Where each fall by at least `least` ends, as an index into the values. A rise by half as much ends one.
pub fn falls(values: &mut dyn Iterator<Item = f64>, least: f64) -> Vec<usize> {
    let (mut ends, mut crest, mut trough) = (Vec::new(), 0.0_f64, None);
    for (index, value) in values.enumerate() {
        match trough {
            Some(lowest) if value < lowest => _ = ends.pop(),
            Some(lowest) if value - lowest < least / 2.0 => continue,
            None if crest - value >= least => {}
            _ => {
                (crest, trough) = (if trough.is_some() { value } else { crest.max(value) }, None);
                continue;
            }
        }
        ends.push(index);
        trough = Some(value);
    }
    ends
}
