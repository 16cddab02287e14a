//! The caches that Callgrind and Cachegrind simulate. By default they copy those of the machine.

use model::Builder;

/// Each cache's label in a header, and the events that its size changes.
const CACHES: [(&str, &[&str]); 4] = [
    ("I1 cache", &["I1mr", "I2mr", "ILmr"]),
    ("D1 cache", &["D1mr", "D1mw", "D2mr", "D2mw", "DLmr", "DLmw"]),
    ("L2 cache", &["I2mr", "D2mr", "D2mw"]),
    ("LL cache", &["ILmr", "DLmr", "DLmw"]),
];

/// Records a line of a header, which is a setting too if it describes a cache.
pub fn add_description(label: &str, text: &[u8], out: &mut Builder) {
    out.add_detail(label, text);
    if let Some((_, events)) = CACHES.iter().find(|cache| cache.0 == label) {
        let text = String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>().join(" ");
        out.add_setting(&format!("the {label} of {text}"), events);
    }
}
