//! Which thread each cost belongs to, and when it arose.

use serde::{Deserialize, Serialize};

use super::{FrameId, Interner, StringId, Symbols, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    /// Has the thread's name and ids. It is the root of its stacks in a view per thread.
    pub frame: FrameId,
    /// Empty if not recorded.
    pub pid: StringId,
    pub tid: StringId,
}

/// Belongs to a section whose shape is [`Shape::Samples`](super::Shape::Samples). Times are nanoseconds
/// from the file's first event.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Threads {
    pub list: Vec<Thread>,
    pub activity: Activity,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    /// Columns that follow the samples. `time` is empty if the file has no timestamps.
    Sampled { thread: Vec<u32>, time: Vec<i64> },
    /// Every call. The samples then hold the sums of the whole run, one for each stack.
    Traced(Trace),
}

impl Threads {
    pub fn trace(&self) -> Option<&Trace> {
        match &self.activity {
            Activity::Traced(trace) => Some(trace),
            Activity::Sampled { .. } => None,
        }
    }

    pub fn has_times(&self) -> bool {
        !matches!(&self.activity, Activity::Sampled { time, .. } if time.is_empty())
    }

    /// The time of the last event, if times were recorded.
    pub fn end(&self) -> Option<i64> {
        match &self.activity {
            Activity::Sampled { time, .. } => time.iter().copied().max(),
            Activity::Traced(trace) => Some(trace.end),
        }
    }
}

/// Numbers threads in order of first appearance. A thread is its pid and tid, whatever it is called.
#[derive(Clone, Default)]
pub struct ThreadTable {
    ids: Interner<(StringId, StringId)>,
    names: Vec<StringId>,
}

impl ThreadTable {
    pub fn add(&mut self, pid: StringId, tid: StringId) -> u32 {
        let thread = self.ids.intern((pid, tid));
        self.names.resize(self.ids.rows().len(), StringId::EMPTY);
        thread
    }

    /// The last name stays.
    pub fn name(&mut self, thread: u32, name: StringId) {
        self.names[thread as usize] = name;
    }

    /// Each thread's pid and tid.
    pub fn ids(&self) -> &[(StringId, StringId)] {
        self.ids.rows()
    }

    /// Names each "worker [4101]", or "worker [4100/4101]" if there are several processes.
    pub fn finish(&self, symbols: &mut Symbols) -> Vec<Thread> {
        let has_processes = self.ids().windows(2).any(|pair| pair[0].0 != pair[1].0);
        let threads = self.ids().iter().zip(&self.names).map(|(&(pid, tid), &name)| {
            let name = if name == StringId::EMPTY { "Thread" } else { symbols.text(name) };
            let title = match (symbols.text(pid), symbols.text(tid)) {
                ("", "") => name.to_owned(),
                (number, "") | ("", number) => format!("{name} [{number}]"),
                (pid, tid) if has_processes => format!("{name} [{pid}/{tid}]"),
                (_, tid) => format!("{name} [{tid}]"),
            };
            Thread { frame: symbols.add_named_frame(title.as_bytes(), b""), pid, tid }
        });
        threads.collect()
    }
}
