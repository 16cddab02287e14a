//! Accesses grouped by an ordered choice of keys.

use std::cmp::Reverse;

use model::{Count, Document, Interner, Measure, Result, order};
use query::Analysis;

use super::accesses::{Accesses, Tally};
use super::keys::{Key, Value, read_keys};
use super::lines::Lines;
use super::sharing::{Verdict, judge};
use crate::findings::words::name;
use crate::{Amounts, Cells, Column, RowName, Table, total_phrase};

/// A column of words is cut here, so that the numbers stay in sight.
const LONGEST_CELL: usize = 44;

struct Group {
    samples: Vec<u32>,
    tally: Tally,
    /// Holds the groups below the filter's minimum, which have no key in common.
    is_other: bool,
}

/// One row for each combination of the keys named in `group`. The first key's largest group comes first,
/// within it the second key's largest, and so on.
pub fn table(document: &Document, analysis: &Analysis, group: &[String]) -> Result<Table> {
    let accesses = Accesses::new(document, analysis)?;
    let (keys, lines) = (read_keys(group, accesses.section)?, Lines::new(&accesses));
    let grouper = Grouper { accesses: &accesses, lines: &lines, keys: &keys };
    let groups = sum_small(grouper.groups(accesses.kept().map(|it| it as u32).collect()), &accesses);
    let mut table = grouper.table(&groups, analysis.total);
    if keys.contains(&Key::CacheLine) {
        table.columns.insert(keys.len(), grouper.verdicts(&groups));
    }
    if !keys.contains(&Key::Tid) && Key::Tid.is_recorded(accesses.section) {
        table.columns.push(grouper.thread_counts(&groups));
    }
    if !keys.contains(&Key::Code) {
        table.columns.push(grouper.functions(&groups));
    }
    table.keys = groups.iter().map(|group| grouper.worst_line(group)).collect();
    let (size, whole) = (accesses.line_size, total_phrase(document, analysis));
    table.caption.insert_str(0, &format!("Lines of {size} bytes. Percentages are of {whole}."));
    if accesses
        .section
        .contention
        .as_ref()
        .and_then(|it| it.report_line_size)
        .is_some_and(|it| size > it.into())
    {
        table.caption += " The report lists only the contended halves of these lines.";
    }
    Ok(table)
}

/// The accesses to one line by offset, thread and code. See [`Lines::find`] for `id`.
pub fn line_table(document: &Document, analysis: &Analysis, id: Option<&str>) -> Result<Table> {
    let accesses = Accesses::new(document, analysis)?;
    let lines = Lines::new(&accesses);
    let Some(line) = lines.find(id, &accesses)? else { return Ok(Table::default()) };
    let who = [Key::Tid, Key::Pid].into_iter().find(|key| key.is_recorded(accesses.section));
    let keys: Vec<_> = [Some(Key::Code), Some(Key::Offset), who].into_iter().flatten().collect();
    let grouper = Grouper { accesses: &accesses, lines: &lines, keys: &keys };
    let mut groups = grouper.groups(line.samples.clone());
    order::sort_by(&mut groups, |a, b| grouper.value(Key::Offset, a).cmp(&grouper.value(Key::Offset, b)));
    let mut table = grouper.table(&groups, accesses.sum(&line.samples).counts[accesses.ranked]);
    let site = |group: &Group| accesses.site(group.samples[0] as usize);
    table.rows = groups.iter().map(|it| RowName::Subject(query::Subject::Frame(site(it)))).collect();
    // Loads and stores tell apart the instructions of a function, so they come before the parts of a sum.
    let is_part = |column: &Column| column.id.contains('_') && column.id != accesses.ranked.names().0;
    order::sort_by(&mut table.columns, |a, b| is_part(a).cmp(&is_part(b)));
    let code = |group: &Group| match accesses.all[group.samples[0] as usize].code {
        0 => (String::new(), 0),
        code => (format!("{code:#x}"), (code >> 1) as i64),
    };
    table.columns.push(words(Key::Code.names(), "The instruction.", groups.iter().map(code).collect()));
    table.caption.insert_str(0, "Percentages are of this line.");
    Ok(Table {
        title: format!("Accesses to {}", super::words::line_name(line, &accesses)),
        name_title: "Function",
        ..table
    })
}

struct Grouper<'a> {
    accesses: &'a Accesses<'a>,
    lines: &'a Lines,
    keys: &'a [Key],
}

impl Grouper<'_> {
    fn value(&self, key: Key, group: &Group) -> Value {
        key.value(group.samples[0] as usize, self.accesses, self.lines)
    }

    fn groups(&self, samples: Vec<u32>) -> Vec<Group> {
        let all = vec![Group { samples, tally: Tally::default(), is_other: false }];
        self.keys.iter().fold(all, |groups, &key| groups.iter().flat_map(|it| self.split(it, key)).collect())
    }

    fn split(&self, group: &Group, key: Key) -> Vec<Group> {
        let (accesses, mut values, mut parts) = (self.accesses, Interner::default(), Vec::new());
        for &sample in &group.samples {
            let index = values.intern(key.value(sample as usize, accesses, self.lines)) as usize;
            parts.resize_with(values.rows().len(), Vec::new);
            parts[index].push(sample);
        }
        let sum = if self.keys == [Key::CacheLine] { Accesses::sum_of_lines } else { Accesses::sum };
        let group = |samples: Vec<u32>| Group { tally: sum(accesses, &samples), samples, is_other: false };
        let mut parts: Vec<_> = parts.into_iter().map(group).collect();
        let rank = |group: &Group| {
            let (counts, value) = (&group.tally.counts, self.value(key, group));
            let is_known = value.1 != u32::MAX;
            (is_known, counts[accesses.ranked], counts.transfers(), counts.accesses(), Reverse(value))
        };
        order::sort_by(&mut parts, |a, b| rank(b).cmp(&rank(a)));
        parts
    }

    fn text(&self, key: Key, group: &Group) -> String {
        match group.is_other {
            true if key == self.keys[0] => "(other: hidden)".to_owned(),
            true => String::new(),
            false => key.text(group.samples[0] as usize, self.accesses, self.lines),
        }
    }

    /// The keys, the ranked count with its share of `whole`, and the other counts.
    fn table(&self, groups: &[Group], whole: i64) -> Table {
        let ranked = self.accesses.ranked;
        let others = self.accesses.metrics.iter().copied().filter(|&count| count != ranked);
        let amounts = |count: Count| {
            let values = groups.iter().map(|group| Some(group.tally.counts[count]));
            let amounts = Amounts {
                is_additive: true,
                approximate: groups.iter().map(|group| group.tally.is_estimated(count)).collect(),
                ..Amounts::new(values, Measure::default(), (count == ranked).then_some(whole))
            };
            let (id, title) = count.names();
            Column::new(id, title, help(count, self.accesses.is_report), Cells::Amounts(amounts))
        };
        let key_column = |&key: &Key| {
            let values: Vec<_> = groups.iter().map(|group| self.value(key, group)).collect();
            let mut cells: Vec<_> = groups.iter().map(|group| (self.text(key, group), 0)).collect();
            let order = order::sorted_indices(values.len(), &mut |a, b| values[a].cmp(&values[b]));
            for (place, equals) in
                order.chunk_by(|&a, &b| values[a as usize] == values[b as usize]).enumerate()
            {
                equals.iter().for_each(|&row| cells[row as usize].1 = place as i64);
            }
            words(key.names(), "", cells)
        };
        let counts = [ranked].into_iter().chain(others).map(amounts);
        let is_estimated =
            |group: &Group| Count::ALL.into_iter().any(|count| group.tally.is_estimated(count));
        let remark = " ≈ marks a count that comes from a rounded percentage.";
        Table {
            caption: if groups.iter().any(is_estimated) { remark } else { "" }.to_owned(),
            name_title: self.keys[0].names().1,
            rows: groups.iter().map(|group| RowName::Text(self.text(self.keys[0], group).into())).collect(),
            columns: self.keys[1..].iter().map(key_column).chain(counts).collect(),
            ..Table::default()
        }
    }

    fn verdicts(&self, groups: &[Group]) -> Column {
        let mut verdicts: Vec<Option<Verdict>> = vec![None; self.lines.list.len()];
        let cells = groups.iter().map(|group| {
            let line = self.lines.of_sample[group.samples[0] as usize].filter(|_| !group.is_other)? as usize;
            let judged = || judge(self.accesses, &self.lines.list[line].samples).verdict;
            let verdict = *verdicts[line].get_or_insert_with(judged);
            Some((verdict.text().to_owned(), verdict as i64 + 1))
        });
        let help = "False sharing: threads use different offsets of the line. True sharing: the same offset.";
        words(("verdict", "Looks like"), help, cells.map(Option::unwrap_or_default).collect())
    }

    fn thread_counts(&self, groups: &[Group]) -> Column {
        let mut last_seen_in = vec![usize::MAX; self.accesses.symbols.frames().len()];
        let counts = groups.iter().enumerate().map(|(row, group)| {
            let threads = group.samples.iter().filter_map(|&it| self.accesses.named_thread(it as usize));
            let new = threads.filter(|it| std::mem::replace(&mut last_seen_in[it.index()], row) != row);
            Some(new.count() as i64).filter(|&count| count > 0)
        });
        let cells = Cells::Amounts(Amounts::new(counts, Measure::default(), None));
        Column::new("threads", "Threads", "How many threads were sampled here.", cells)
    }

    fn functions(&self, groups: &[Group]) -> Column {
        let cell = |group: &Group| {
            let functions = self.accesses.functions(&mut group.samples.iter().map(|&it| it as usize));
            let names: Vec<_> = functions.iter().take(2).map(|&it| name(it, self.accesses.symbols)).collect();
            let more = if functions.len() > 2 { format!(" +{}", functions.len() - 2) } else { String::new() };
            (names.join(", ") + &more, functions.len() as i64)
        };
        let help = "The code behind the accesses, the most contended first.";
        words(("functions", "Functions"), help, groups.iter().map(cell).collect())
    }

    /// The id of the line that has most of a group's cost, or nothing.
    fn worst_line(&self, group: &Group) -> String {
        let mut sums = rustc_hash::FxHashMap::<u32, (i64, usize)>::default();
        for sample in group.samples.iter().map(|&sample| sample as usize).filter(|_| !group.is_other) {
            if let Some(line) = self.lines.of_sample[sample] {
                let sum = sums.entry(line).or_default();
                *sum = (sum.0.saturating_add(self.accesses.value(sample)), sum.1 + 1);
            }
        }
        let worst = sums.into_iter().max_by_key(|&(line, sum)| (sum, Reverse(line)));
        worst.map(|(line, _)| self.lines.list[line as usize].id()).unwrap_or_default()
    }
}

fn sum_small(groups: Vec<Group>, accesses: &Accesses) -> Vec<Group> {
    let least = accesses.analysis.least_cost();
    let is_large = |group: &Group| group.tally.counts[accesses.ranked].unsigned_abs() >= least;
    let (mut groups, small): (Vec<_>, Vec<_>) = groups.into_iter().partition(is_large);
    let mut other = Group { samples: Vec::new(), tally: Tally::default(), is_other: true };
    for group in small {
        other.tally.add(&group.tally);
        other.samples.extend(group.samples);
    }
    groups.extend((!other.samples.is_empty()).then_some(other));
    groups
}

fn words((id, title): (&'static str, &str), help: &str, mut cells: Vec<(String, i64)>) -> Column {
    for (text, _) in &mut cells {
        if let Some((cut, _)) = text.char_indices().nth(LONGEST_CELL) {
            text.replace_range(cut.., "…");
        }
    }
    Column { is_words: true, ..Column::new(id, title, help, Cells::Texts(cells)) }
}

fn help(count: Count, is_report: bool) -> &'static str {
    match count {
        Count::Hitm => "Loads that found the line modified in another core's cache.",
        Count::LocalHitm => "HITM from a core of the same node.",
        Count::RemoteHitm => "HITM from another node, which takes longer.",
        Count::Peer => "Loads that another core's cache served.",
        Count::LocalPeer => "Peer snoops within a node.",
        Count::RemotePeer => "Peer snoops from another node.",
        Count::Loads if is_report => "As perf c2c sums them, which can count a remote load twice.",
        Count::Loads => "Sampled loads.",
        Count::Stores => "Sampled stores.",
        Count::Weight => "The sum of the samples' weights, which are usually cycles of latency.",
    }
}
