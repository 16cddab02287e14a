//! The threads and the stretch of time that a scope keeps.

use std::ops::Range;

use model::{Activity, Error, Result, Section, Threads};

use crate::Scope;

#[derive(Clone, Debug)]
pub struct Window {
    /// In nanoseconds from the first event.
    pub time: Range<i64>,
    /// For each thread; empty if all are kept.
    picked: Vec<bool>,
    /// Calls whose whole duration is less are ignored.
    pub shortest: i64,
}

impl Window {
    pub fn new(scope: &Scope, section: &Section) -> Result<Self> {
        let threads = section.threads.as_ref();
        let is_timed = threads.is_some_and(Threads::has_times);
        if (scope.from.is_some() || scope.to.is_some()) && !is_timed {
            return Err(Error::new("This profile has no timestamps, so it has no time ranges."));
        }
        // Times are whole, so rounding both ends up keeps exactly `from <= t < to`.
        let edge = |given: Option<f64>, open: i64| match given {
            Some(time) if time.is_nan() => Err(Error::new("A time must be a number of nanoseconds.")),
            Some(time) => Ok(time.ceil() as i64),
            None => Ok(open),
        };
        let time = edge(scope.from, i64::MIN)?..edge(scope.to, i64::MAX)?;
        if time.start > time.end {
            return Err(Error::new("The time range ends before it starts."));
        }
        let shortest = edge(scope.filter.shortest, 0)?;
        if shortest > 0 && threads.and_then(Threads::trace).is_none() {
            return Err(Error::new("This profile does not record how long each call took."));
        }
        let count = threads.map_or(0, |threads| threads.list.len());
        let mut picked = vec![false; if scope.threads.is_empty() { 0 } else { count }];
        for &thread in &scope.threads {
            let missing = || Error::new(format!("There is no thread {thread}: this profile has {count}."));
            *picked.get_mut(thread as usize).ok_or_else(missing)? = true;
        }
        Ok(Self { time, picked, shortest })
    }

    pub fn has_all_threads(&self) -> bool {
        self.picked.is_empty()
    }

    pub fn has_all_time(&self) -> bool {
        self.time == (i64::MIN..i64::MAX)
    }

    #[inline]
    pub fn has_thread(&self, thread: u32) -> bool {
        self.picked.get(thread as usize).copied().unwrap_or(true)
    }

    /// Whether it keeps one of the section's samples. A trace's are sums, which it cannot judge.
    #[inline]
    pub fn has_sample(&self, section: &Section, sample: usize) -> bool {
        let Some(Threads { activity: Activity::Sampled { thread, time }, .. }) = &section.threads else {
            return true;
        };
        self.has_thread(thread[sample]) && time.get(sample).is_none_or(|time| self.time.contains(time))
    }
}
