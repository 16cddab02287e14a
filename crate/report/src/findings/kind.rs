use serde::Serialize;

/// The serialized names are public, and `docs/findings.md` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[ts(rename = "FindingKind")]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    HotFunction,
    Outside,
    Unnamed,
    LargestKey,
    LongTail,
    CacheMisses,
    Mispredictions,
    Growth,
    Spike,
    Plateau,
    Sawtooth,
    Peak,
    Temporary,
    LiveAtExit,
    Churn,
    NeverUsed,
    Leak,
    IndirectLeak,
    PossibleLeak,
    Reachable,
    FalseSharing,
    TrueSharing,
    UnknownSharing,
    NoContention,
    Total,
    Increase,
    Decrease,
    New,
    Gone,
    Distribution,
    Step,
    Creep,
    Superlinear,
    Limits,
    None,
}

impl Kind {
    pub fn of_change(delta: i64) -> Self {
        if delta > 0 { Self::Increase } else { Self::Decrease }
    }
}
