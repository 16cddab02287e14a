//! Reads traces and listings in any order. Names are given last.

use model::{Builder, Error, FrameId, Interner, Loss, Result, StringId, Symbols};

use super::clock::Clock;
use super::event::{Event, field, number};
use super::listing::{Listing, Row};
use super::naming::Mapping;
use super::{event, listing, naming};
use crate::call_log::{self, Step, ThreadLog};
use crate::common::Parser;
use crate::common::frame_cache::FrameCache;
use crate::input::Line;

/// Each is tried on every address.
const MOST_LISTINGS: usize = 256;

#[derive(Default)]
pub struct Reader {
    clock: Clock,
    last_time: i64,
    /// By pid and tid, for each of `logs`.
    threads: Interner<(StringId, StringId)>,
    logs: Vec<ThreadLog>,
    /// The thread and its name, for the text of an event's contexts.
    contexts: FrameCache<(usize, StringId)>,
    /// By pid and address.
    functions: Interner<(StringId, u64)>,
    mappings: Vec<Mapping>,
    listings: Vec<Listing>,
    /// Whose symbols the last listing holds, while more may follow.
    listed_program: Option<Vec<u8>>,
    has_events: bool,
}

impl Parser for Reader {
    fn read_line(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        let Some(event) = Event::parse(line.text) else { return self.read_other(line, out) };
        self.read_event(&event, line.number, out);
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished {
            match Event::parse(line.text).filter(Self::has_payload) {
                Some(event) => self.read_event(&event, line.number, out),
                None if Row::parse(line.text).is_some() || listing::is_remark(line.text) => {
                    self.read_other(line, out)?
                }
                None => {
                    out.warn(Loss::End, Some(line.number), "The file ends inside a line, which was skipped.")
                }
            }
        }
        if std::mem::take(&mut self.clock).has_cycles {
            out.warn(Loss::None, None, "Times are in clock cycles, which were taken for nanoseconds.");
        }
        (self.listed_program, self.last_time) = (None, 0);
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Builder) -> Result<()> {
        if !self.logs.iter().any(ThreadLog::has_calls) {
            let has_only_listings = !self.has_events && !self.listings.is_empty();
            return Err(Error::new(if has_only_listings { NO_TRACE } else { NO_CALLS }));
        }
        let frames = naming::frames(self.functions.rows(), self.mappings, &mut self.listings, out);
        let section = call_log::section(self.logs, &frames, out);
        out.sections.extend(section);
        Ok(())
    }
}

const NO_TRACE: &str = "This is a listing of nm, which only names functions. Open it together with the LTTng \
                        trace that babeltrace2 printed.";
const NO_CALLS: &str = "This LTTng trace holds no function entries. Build with -finstrument-functions, preload \
                        liblttng-ust-cyg-profile.so and enable the events lttng_ust_cyg_profile:*.";
const NO_THREADS: &str = "Events do not name their thread, so all were taken for one, which is wrong if \
                          several ran. Record with `lttng add-context -u -t vpid -t vtid -t procname`.";
const LOST: &str = "The tracer discarded events, so calls are missing and times around the gaps are wrong. \
                    Record with larger buffers, or with --blocking-timeout.";
const BACKWARDS: &str = "An event is earlier than the one before it, and was put in order of time. If the clock \
                         was changed, print the trace with --clock-seconds.";

impl Reader {
    #[inline]
    fn read_event(&mut self, event: &Event, line: u64, out: &mut Builder) {
        self.has_events = true;
        let is_read = self.clock.read(event.time).and_then(|time| {
            if time < std::mem::replace(&mut self.last_time, time) {
                out.warn(Loss::None, Some(line), BACKWARDS);
            }
            match event.name.strip_prefix(b"lttng_ust_").unwrap_or_default() {
                b"cyg_profile:func_entry" | b"cyg_profile_fast:func_entry" => {
                    let (log, payload) = self.thread(event, line, out);
                    let function = self.function(log, payload)?;
                    self.logs[log].mark(time, Step::Enter(function));
                }
                b"cyg_profile:func_exit" => {
                    let (log, payload) = self.thread(event, line, out);
                    let function = self.function(log, payload)?;
                    self.logs[log].mark(time, Step::ExitOf(function));
                }
                b"cyg_profile_fast:func_exit" => {
                    let (log, _) = self.thread(event, line, out);
                    self.logs[log].mark(time, Step::Exit);
                }
                b"statedump:bin_info" | b"statedump:soinfo" | b"lib:load" | b"dl:dlopen" | b"dl:dlmopen" => {
                    self.mappings.push(mapping(event.fields, &mut out.symbols)?);
                }
                name if name.starts_with(b"cyg_profile") => return None,
                _ => {}
            }
            Some(())
        });
        if is_read.is_none() {
            let message = "An event whose time, name or address cannot be read was skipped.";
            out.warn(Loss::Data, Some(line), message);
        }
    }

    /// A line that is cut after one of its contexts ends in a brace too.
    fn has_payload(event: &Event) -> bool {
        let payload = event.split_payload().1;
        !event.name.starts_with(b"lttng_ust_cyg") || payload == b"{ }" || field(payload, b"addr").is_some()
    }

    /// Also returns the event's payload.
    #[inline]
    fn thread<'a>(&mut self, event: &Event<'a>, line: u64, out: &mut Builder) -> (usize, &'a [u8]) {
        let (context, payload) = event.split_payload();
        let (log, name) = self.contexts.get_or_add(context, || {
            let tid = [&b"vtid"[..], b"tid", b"pthread_id"].iter().find_map(|name| field(context, name));
            let (pid, tid) =
                (pid(context, &mut out.symbols), out.symbols.add_string(tid.unwrap_or_default()));
            let log = self.threads.intern((pid, tid)) as usize;
            if log == self.logs.len() {
                self.logs.push(ThreadLog::new(pid, tid));
                if tid == StringId::EMPTY {
                    out.warn(Loss::None, Some(line), NO_THREADS);
                }
            }
            let name = event::unescaped(field(context, b"procname").unwrap_or_default());
            (log, out.symbols.add_string(&name))
        });
        self.logs[log].name = name;
        (log, payload)
    }

    #[inline]
    fn function(&mut self, log: usize, payload: &[u8]) -> Option<FrameId> {
        Some(FrameId(self.functions.intern((self.logs[log].pid, number(payload, b"addr")?))))
    }

    fn read_other(&mut self, Line { text, number }: Line, out: &mut Builder) -> Result<()> {
        if let Some(row) = Row::parse(text) {
            if self.listed_program.as_deref() != Some(row.program) {
                if self.listings.len() == MOST_LISTINGS {
                    let cause =
                        format!("there are listings of more than {MOST_LISTINGS} programs, the limit.");
                    return Err(Error::at(number, cause));
                }
                self.listed_program = Some(row.program.to_vec());
                self.listings.push(Listing::default());
            }
            self.listings.last_mut().into_iter().for_each(|listing| listing.add(&row));
        } else if event::is_loss_notice(text) {
            out.warn(Loss::Data, Some(number), LOST);
        } else if !listing::is_remark(text) {
            out.warn(Loss::Data, Some(number), "A line that is neither an event nor a symbol was skipped.");
        } else if text.ends_with(b":") {
            self.listed_program = None;
        }
        Ok(())
    }
}

fn pid(fields: &[u8], symbols: &mut Symbols) -> StringId {
    symbols.add_string(field(fields, b"vpid").or_else(|| field(fields, b"pid")).unwrap_or_default())
}

fn mapping(fields: &[u8], symbols: &mut Symbols) -> Option<Mapping> {
    let path = event::unescaped(field(fields, b"path").or_else(|| field(fields, b"sopath"))?);
    Some(Mapping {
        pid: pid(fields, symbols),
        start: number(fields, b"baddr")?,
        size: number(fields, b"memsz")?,
        path: symbols.add_string(&path),
        // A library has no such field, and is always position-independent.
        is_relocated: number(fields, b"is_pic") != Some(0),
    })
}
