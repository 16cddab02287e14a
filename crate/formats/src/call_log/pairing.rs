//! Finds the exit of each entry.

use model::{Builder, FrameId, Loss, Span, order};

use super::Step;

/// An entry or exit in 12 bytes, since a trace has tens of millions.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Mark {
    time: i64,
    /// The frame, above two bits for the kind.
    code: u32,
}

const ENTRY: u32 = 0;
const INNERMOST: u32 = 1;
const EXPECTING: u32 = 2;
const OF: u32 = 3;

impl Mark {
    #[inline]
    pub fn new(time: i64, step: Step) -> Self {
        let code = match step {
            Step::Enter(frame) => frame.0 << 2 | ENTRY,
            Step::Exit => INNERMOST,
            Step::ExitExpecting(frame) => frame.0 << 2 | EXPECTING,
            Step::ExitOf(frame) => frame.0 << 2 | OF,
        };
        Self { time, code }
    }

    pub fn is_entry(self) -> bool {
        self.code & 3 == ENTRY
    }

    fn time(self) -> i64 {
        self.time
    }
}

/// The calls of one thread, callers first. Those that never end do so at `last`.
/// `running` counts each frame's open calls, and is all zero before and after.
pub fn pair(mut marks: Vec<Mark>, last: i64, running: &mut [u32], out: &mut Builder) -> Vec<Span> {
    if !marks.is_sorted_by_key(|mark| mark.time()) {
        order::sort_by(&mut marks, |a, b| a.time().cmp(&b.time()));
    }
    let mut spans: Vec<Span> = Vec::with_capacity(marks.iter().filter(|mark| mark.is_entry()).count());
    let mut open: Vec<usize> = Vec::new();
    for Mark { time, code } in marks {
        let (kind, frame) = (code & 3, FrameId(code >> 2));
        if kind == ENTRY {
            running[frame.index()] += 1;
            spans.push(Span { start: time, end: last, frame, depth: open.len() as u32 });
            open.push(spans.len() - 1);
        } else if open.is_empty() || kind == OF && running[frame.index()] == 0 {
            out.warn(Loss::None, None, "The end of a call whose start was not recorded was ignored.");
        } else {
            while let Some(span) = open.pop().map(|call| &mut spans[call]) {
                span.end = time;
                running[span.frame.index()] -= 1;
                if kind == INNERMOST || span.frame == frame {
                    break;
                } else if kind == EXPECTING {
                    out.warn(Loss::Data, None, MISNAMED);
                    break;
                }
                let message = "A call has no end of its own, and was ended together with its caller.";
                out.warn(Loss::None, None, message);
            }
        }
    }
    for call in open {
        running[spans[call].frame.index()] = 0;
        out.warn(Loss::None, None, "A call never ends, and is shown up to the last event of its thread.");
    }
    spans
}

const MISNAMED: &str = "An end event names another function than the call it ends. If events were lost, \
                        times around it are wrong.";
