//! The lines that say whose cost comes next, and the cost lines themselves.

use model::{
    Builder, Call, Entry, Error, Function, FunctionId, Loss, Placeholder, Position, Result, StringId,
};

use super::callees::Stated;
use super::cost_cache::Key;
use super::cost_line::Flaw;
use super::grammar::{Specification, jump, position};
use super::header::Producer;
use super::names::{Name, Table};
use super::part::PartWriter;
use super::{Callgrind, FileState};
use crate::common::sections::saturate;
use crate::common::text::words;
use crate::input::{Line, Lines};

#[derive(Default)]
pub struct Context {
    object: StringId,
    /// From `fl=`. bzr writes `fi=` in its place, so without one the source file serves.
    function_file: Option<StringId>,
    /// Differs from the function's file inside inlined code.
    source_file: StringId,
    /// Only in Valgrind's files.
    file_change: Option<FileChange>,
    function: Option<Name>,
    /// Where `fn=` stood.
    function_line: u64,
    /// Bound at a cost line, because yappi declares all functions first, under an unrelated file.
    entry: Option<u32>,
    /// The function of `entry`.
    bound: FunctionId,
    callee_object: Option<StringId>,
    callee_file: Option<StringId>,
    callee: Option<Name>,
    /// The count of a `calls=` line that waits for its cost line.
    open_call: Option<i64>,
    /// The target and counts of a jump that waits for its position.
    open_jump: Option<(u64, [u64; 2])>,
}

/// A `fi=` that no self cost has followed yet. Valgrind writes every position and file relative to its last
/// self cost, and a call that is still running at a dump has none before it.
struct FileChange {
    /// The file of the last self cost.
    from: StringId,
    /// The address and line of the calls that the change was made for.
    call_site: Option<(u64, u64)>,
}

impl Context {
    /// Undoes a change of file that was made for calls elsewhere.
    fn settle_file(&mut self, call_site: Option<(u64, u64)>) {
        let Some(change) = &mut self.file_change else { return };
        if change.call_site.is_some() && change.call_site != call_site {
            self.source_file = change.from;
            self.file_change = None;
        } else if call_site.is_some() {
            change.call_site = call_site;
        } else {
            self.file_change = None;
        }
    }

    pub fn has_function(&self) -> bool {
        self.function.is_some()
    }

    /// Says whether a call is left without its cost.
    pub fn leave_part(&mut self) -> bool {
        self.entry = None;
        self.take_call().is_some()
    }

    fn take_call(&mut self) -> Option<i64> {
        (self.callee_object, self.callee_file) = (None, None);
        self.open_call.take()
    }

    fn drop_open_call(&mut self, line: u64, out: &mut Builder) {
        if self.open_call.take().is_some() {
            let message = "A \"calls=\" line has no cost line after it, so that call is missing.";
            out.warn(Loss::Data, Some(line), message);
        }
    }
}

impl FileState {
    /// Reads cost lines for as long as they are in the cache. If the next line is a cost line too, returns the
    /// key to cache it under.
    #[inline(never)]
    pub(super) fn read_cached_lines(&mut self, lines: &mut Lines) -> Option<Key> {
        let Self { header, context, cost_line, part, cost_cache, stretch, last_line, .. } = self;
        let (entry, part) = (context.entry?, part.as_mut()?);
        if context.open_call.is_some()
            || context.open_jump.is_some()
            || context.file_change.is_some()
            || header.is_closed
        {
            return None;
        }
        let mut site = Position {
            entry,
            file: context.source_file,
            line: cost_line.line(),
            address: cost_line.address(),
        };
        let mut spare = [0; 32];
        let uncached = loop {
            if part.is_at(site) {
                stretch.read(lines.rest(), site.line, cost_cache);
                for (distance, line) in &stretch.jumps {
                    let address = site.address.wrapping_add((*distance).into());
                    if let Ok((_, jump)) = jump(&lines.rest()[line.clone()])
                        && let Ok((_, target)) = position(jump.target, address)
                    {
                        part.add_jump(Position { address, ..site }, target, [jump.taken, jump.reached]);
                    }
                }
                if stretch.lines > 0 {
                    *last_line = lines.pass(stretch.lines, stretch.bytes);
                }
                if !stretch.steps().is_empty() {
                    site.address = site.address.wrapping_add(stretch.distance);
                    part.add_stretch(site, stretch);
                }
            }
            let text = lines.peek(&mut spare);
            let Ok((rest, address)) = position(text, site.address) else { break None };
            let Some((key, length)) = Key::of(rest) else { break None };
            let Some(cached) = cost_cache.find(key) else { break Some(key) };
            (site.address, site.line) = (address, cached.line_after(site.line));
            part.add_again(site, key.slot(), cached);
            *last_line = lines.pass(1, text.len() - rest.len() + length);
        };
        cost_line.move_to(site.address, site.line);
        uncached
    }
}

impl Callgrind {
    pub(super) fn read_specification(&mut self, specification: Specification, line: u64, out: &mut Builder) {
        let FileState { header, names, context, cost_line, .. } = &mut self.state;
        let mut name = |table, value| names.read(table, value, line, out);
        match specification {
            Specification::Object(value) => {
                (context.object, context.entry) = (name(Table::Object, value).text, None)
            }
            Specification::File(value) => {
                context.source_file = name(Table::File, value).text;
                (context.function_file, context.entry) = (Some(context.source_file), None);
                context.file_change = None;
            }
            Specification::InlinedFile(value) | Specification::ResumedFile(value) => {
                if header.producer == Producer::Callgrind {
                    let from = context.file_change.as_ref().map_or(context.source_file, |change| change.from);
                    context.file_change = Some(FileChange { from, call_site: None });
                }
                context.source_file = name(Table::File, value).text;
                if context.entry.is_some() {
                    out.symbols.add_inlined_file(context.bound, context.source_file);
                }
            }
            Specification::Function(value) => {
                (context.function, context.entry) = (Some(name(Table::Function, value)), None);
                (context.function_line, header.is_closed) = (line, false);
                context.source_file = context.function_file.unwrap_or(context.source_file);
                context.file_change = None;
                context.drop_open_call(line, out);
                context.take_call();
            }
            Specification::CalleeObject(value) => {
                context.callee_object = Some(name(Table::Object, value).text)
            }
            Specification::CalleeFile(value) => context.callee_file = Some(name(Table::File, value).text),
            Specification::Callee(value) => context.callee = Some(name(Table::Function, value)),
            Specification::Calls(count) | Specification::RecursiveCalls(count) => {
                context.drop_open_call(line, out);
                // Even after a damaged count, the next cost is a call's and must not pass for self cost.
                let count = count.unwrap_or_else(|| {
                    out.warn(Loss::Data, Some(line), "A call count is unreadable and was taken as 0.");
                    0
                });
                context.open_call = Some(saturate(count.into(), Some(line), out));
            }
            Specification::JumpFile(value) => _ = name(Table::File, value),
            Specification::JumpFunction(value) => _ = name(Table::Function, value),
            Specification::Jump(jump) => {
                let target = position(jump.target, cost_line.address()).ok();
                let target = target.filter(|_| cost_line.is_by_instruction());
                context.open_jump = target.map(|(_, target)| (target, [jump.taken, jump.reached]));
            }
            Specification::Ignored => {}
            Specification::Unknown => self.skip_line(line, out),
        }
    }

    /// In Cachegrind's files costs follow `fn=` at once, so other text there is the rest of a wrapped name.
    #[cold]
    pub(super) fn continue_name(&mut self, line: Line, out: &mut Builder) -> bool {
        /// Every piece copies the name so far.
        const MOST_PIECES: u64 = 32;
        let FileState { header, context, last_line, .. } = &mut self.state;
        let is_below_name = context.entry.is_none()
            && *last_line + 1 == line.number
            && line.number - context.function_line < MOST_PIECES;
        let (Some(name), Producer::Cachegrind, true) =
            (&mut context.function, header.producer, is_below_name)
        else {
            return false;
        };
        name.text = out.symbols.add_string(&[out.symbols.bytes(name.text), line.text].join(&b' '));
        let message = "A function's name seems to be wrapped, and was joined with a space.";
        out.warn(Loss::None, Some(line.number), message);
        true
    }

    #[inline]
    pub(super) fn read_costs(&mut self, line: Line, key: Option<Key>, out: &mut Builder) -> Result<()> {
        // After the closing line, it is a telephone number or a list in the text below the profile.
        if self.state.header.is_closed {
            self.other_text.add(line.number);
            return Ok(());
        }
        let (base, last_number) = (self.state.cost_line.positions, self.state.cost_line.line());
        let flaw = self.state.cost_line.read(line.text);
        if flaw != Some(Flaw::None) && !self.tolerate(flaw, line.number, out) {
            return Ok(());
        }
        let entry = match self.state.context.entry {
            Some(entry) => entry,
            // A year or a bullet in the text above the profile.
            None if self.is_outside_profile() && words(line.text).count() == 1 => {
                self.other_text.add(line.number);
                return Ok(());
            }
            None => self.bind_function(line.number, out)?,
        };
        let FileState { context, cost_line, .. } = &mut self.state;
        let (address, number) = (cost_line.address(), cost_line.line());
        // The line after a jump is a bare position.
        let is_self_cost = context.open_call.is_none() && !cost_line.costs().is_empty();
        context.settle_file((!is_self_cost).then_some((address, number)));
        let site = Position { entry, file: context.source_file, line: number, address };
        let jump = context.open_jump.take();
        if context.open_call.is_some() {
            self.add_call(site, line.number, out);
        } else if let (false, Some((target, counts)), Some(part)) = (is_self_cost, jump, &mut self.state.part)
        {
            part.add_jump(site, target, counts);
        } else if is_self_cost
            && let FileState { part: Some(part), cost_line, cost_cache, .. } = &mut self.state
        {
            let key = key.filter(|_| flaw == Some(Flaw::None));
            let slot =
                key.and_then(|key| cost_cache.insert(key, (last_number, site.line), cost_line.costs()));
            part.add_self_cost(site, cost_line.costs(), slot);
        }
        if !is_self_cost && self.state.header.producer == Producer::Callgrind {
            self.state.cost_line.positions = base;
        }
        Ok(())
    }

    /// Warns, and says whether the line's costs can be used.
    #[cold]
    fn tolerate(&mut self, flaw: Option<Flaw>, line: u64, out: &mut Builder) -> bool {
        match flaw {
            Some(Flaw::Overflow) => out.warn_overflow(Some(line)),
            Some(_) => out.warn(
                Loss::Data,
                Some(line),
                "A line has more costs than events. The extra ones were skipped.",
            ),
            None => {
                self.state.context.take_call();
                self.skip_line(line, out);
            }
        }
        flaw.is_some()
    }

    #[inline(never)]
    fn bind_function(&mut self, line: u64, out: &mut Builder) -> Result<u32> {
        let FileState { header, context, cost_line, part, .. } = &mut self.state;
        if header.metrics.is_empty() {
            let cause = "no \"events:\" line comes before this cost, so nothing says what it counts. \
                         Open the whole file, with its header.";
            return Err(Error::at(line, cause));
        }
        let file = match header.producer {
            // Inlined code is the same `fn=` under another `fl=`.
            Producer::Cachegrind => StringId::EMPTY,
            _ => context.function_file.unwrap_or(context.source_file),
        };
        let entry = entry_of(context.function, context.object, file, line, out);
        context.bound = entry.function;
        out.symbols.add_inlined_file(entry.function, context.source_file);
        if header.producer != Producer::Callgrind {
            self.callees.add_body(entry.function, &out.symbols);
        }
        let open = || PartWriter::new(header.metrics.clone(), cost_line.has_addresses());
        Ok(*context.entry.insert(part.get_or_insert_with(open).add_entry(entry)))
    }

    #[inline(never)]
    fn add_call(&mut self, site: Position, line: u64, out: &mut Builder) {
        let FileState { header, context, cost_line, part: Some(part), .. } = &mut self.state else { return };
        let object = context.callee_object.unwrap_or(context.object);
        let file = context.file_change.as_ref().map_or(context.source_file, |change| change.from);
        let callee = entry_of(context.callee, object, context.callee_file.unwrap_or(file), line, out);
        if header.producer != Producer::Callgrind {
            self.callees.add_call(
                callee.function,
                Stated { object: context.callee_object, file: context.callee_file },
            );
        }
        let is_first_function = part.entry_count() == 1;
        let call = Call { callee: part.add_entry(callee), count: context.take_call().unwrap_or(0) };
        // Xdebug writes callees first. A file that starts with a caller only borrows its header.
        if header.producer == Producer::Xdebug && is_first_function && call.callee != site.entry {
            header.producer = Producer::Other;
        }
        part.add_call(site, call, cost_line.costs());
    }
}

fn entry_of(name: Option<Name>, module: StringId, file: StringId, line: u64, out: &mut Builder) -> Entry {
    let Some(Name { text: name, is_nested }) = name else {
        let message = "A cost comes before any function is named, and is shown as \"other\".";
        out.warn(Loss::Data, Some(line), message);
        return Entry { function: Placeholder::NoStack.function(), is_nested: false };
    };
    Entry { function: out.symbols.add_function(Function { name, module, file }), is_nested }
}
