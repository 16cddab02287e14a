use model::{Document, Histogram, Result, Unit};
use query::Scope;
use serde::Serialize;

use super::Amount;

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub time_unit: Unit,
    /// The index of the snapshot that the profiler marked, else of the largest detailed one.
    pub peak: u32,
    /// The index of the snapshot with the largest total.
    pub largest: u32,
    pub snapshots: Vec<SnapshotInfo>,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct SnapshotInfo {
    #[ts(as = "f64")]
    pub snapshot: Amount,
    pub time: Amount,
    pub heap: Amount,
    pub extra: Amount,
    pub stacks: Amount,
    pub detailed: bool,
}

pub fn timeline(document: &Document, scope: &Scope) -> Result<Timeline> {
    let heap = scope.heap(document)?;
    let snapshots = heap.snapshots.iter().map(|snapshot| SnapshotInfo {
        snapshot: i64::try_from(snapshot.number).unwrap_or(i64::MAX).into(),
        time: Amount::new(snapshot.time, heap.time),
        heap: snapshot.heap.into(),
        extra: snapshot.extra.into(),
        stacks: snapshot.stacks.into(),
        detailed: snapshot.is_detailed(),
    });
    Ok(Timeline {
        time_unit: heap.time.unit,
        peak: heap.peak() as u32,
        largest: heap.largest() as u32,
        snapshots: snapshots.collect(),
    })
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct HistogramInfo {
    pub key: String,
    pub buckets: Vec<BucketInfo>,
}

/// Counts the values from `low` up to but without `high`. Null is an open end.
#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct BucketInfo {
    pub low: Option<Amount>,
    pub high: Option<Amount>,
    pub count: Amount,
}

pub fn histograms(document: &Document, scope: &Scope) -> Result<Vec<HistogramInfo>> {
    let describe = |histogram: &Histogram| {
        let buckets = histogram.buckets.iter().map(|bucket| BucketInfo {
            low: bucket.low.map(Amount::from),
            high: bucket.high.map(Amount::from),
            count: bucket.count.into(),
        });
        HistogramInfo { key: histogram.key.clone(), buckets: buckets.collect() }
    };
    Ok(scope.section(document)?.histograms.iter().map(describe).collect())
}
