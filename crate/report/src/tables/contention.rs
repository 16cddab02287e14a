//! Memory accesses by cache line, address, code or thread.

use model::{Count, Document, Measure, Result, order};
use query::Analysis;
use query::contention::{Accesses, Group, Grouper, Key, Lines, Verdict, judge, read_keys, sum_small};

use crate::text::contention::{key_text, line_name, verdict_title};
use crate::text::cut;
use crate::text::words::name;
use crate::{Amounts, Cells, Column, RowName, Table, total_phrase};

/// A column of words is cut here, so that the numbers stay in sight.
const LONGEST_CELL: usize = 44;

/// One row for each combination of the keys named in `group`. The first key's largest group comes first,
/// within it the second key's largest, and so on.
pub fn table(document: &Document, analysis: &Analysis, group: &[String]) -> Result<Table> {
    let accesses = Accesses::new(document, analysis)?;
    let (keys, lines) = (read_keys(group, accesses.section)?, Lines::new(&accesses));
    let grouper = Grouper { accesses: &accesses, lines: &lines, keys: &keys };
    let groups = sum_small(grouper.groups(accesses.kept().map(|it| it as u32).collect()), &accesses);
    let mut table = counts_table(&grouper, &groups, analysis.total);
    if keys.contains(&Key::CacheLine) {
        table.columns.insert(keys.len(), verdicts(&grouper, &groups));
    }
    if !keys.contains(&Key::Tid) && Key::Tid.is_recorded(accesses.section) {
        table.columns.push(thread_counts(&grouper, &groups));
    }
    if !keys.contains(&Key::Code) {
        table.columns.push(functions(&grouper, &groups));
    }
    table.keys = groups.iter().map(|group| grouper.worst_line(group)).collect();
    let (size, whole) = (accesses.line_size, total_phrase(document, analysis));
    table.caption.insert_str(0, &format!("Lines of {size} bytes. Percentages are of {whole}."));
    let report_size = accesses.section.contention.as_ref().and_then(|it| it.report_line_size);
    if report_size.is_some_and(|it| size > it.into()) {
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
    let mut table = counts_table(&grouper, &groups, accesses.sum(&line.samples).counts[accesses.ranked]);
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
    table.title = format!("Accesses to {}", line_name(line, &accesses));
    Ok(Table { name_title: "Function", ..table })
}

fn cell_text(grouper: &Grouper, key: Key, group: &Group) -> String {
    match group.is_other {
        true if key == grouper.keys[0] => "(other: hidden)".to_owned(),
        true => String::new(),
        false => key_text(key, group.samples[0] as usize, grouper.accesses, grouper.lines),
    }
}

/// The keys, the ranked count with its share of `whole`, and the other counts.
fn counts_table(grouper: &Grouper, groups: &[Group], whole: i64) -> Table {
    let ranked = grouper.accesses.ranked;
    let others = grouper.accesses.metrics.iter().copied().filter(|&count| count != ranked);
    let amounts = |count: Count| {
        let values = groups.iter().map(|group| Some(group.tally.counts[count]));
        let amounts = Amounts {
            is_additive: true,
            approximate: groups.iter().map(|group| group.tally.is_estimated(count)).collect(),
            ..Amounts::new(values, Measure::default(), (count == ranked).then_some(whole))
        };
        let (id, title) = count.names();
        Column::new(id, title, help(count, grouper.accesses.is_report), amounts)
    };
    let key_column = |&key: &Key| {
        let values: Vec<_> = groups.iter().map(|group| grouper.value(key, group)).collect();
        let mut cells: Vec<_> = groups.iter().map(|group| (cell_text(grouper, key, group), 0)).collect();
        let order = order::sorted_indices(values.len(), &mut |a, b| values[a].cmp(&values[b]));
        for (place, equals) in order.chunk_by(|&a, &b| values[a as usize] == values[b as usize]).enumerate() {
            equals.iter().for_each(|&row| cells[row as usize].1 = place as i64);
        }
        words(key.names(), "", cells)
    };
    let counts = [ranked].into_iter().chain(others).map(amounts);
    let is_estimated = |group: &Group| Count::ALL.into_iter().any(|count| group.tally.is_estimated(count));
    let remark = " ≈ marks a count that comes from a rounded percentage.";
    let caption = if groups.iter().any(is_estimated) { remark } else { "" }.to_owned();
    let rows = groups.iter().map(|group| RowName::Text(cell_text(grouper, grouper.keys[0], group).into()));
    let columns = grouper.keys[1..].iter().map(key_column).chain(counts).collect();
    Table { columns, ..Table::new(grouper.keys[0].names().1, rows, caption) }
}

fn verdicts(grouper: &Grouper, groups: &[Group]) -> Column {
    let mut verdicts: Vec<Option<Verdict>> = vec![None; grouper.lines.list.len()];
    let cells = groups.iter().map(|group| {
        let line = grouper.lines.of_sample[group.samples[0] as usize].filter(|_| !group.is_other)? as usize;
        let judged = || judge(grouper.accesses, &grouper.lines.list[line].samples).verdict;
        let verdict = *verdicts[line].get_or_insert_with(judged);
        Some((verdict_title(verdict).to_owned(), verdict as i64 + 1))
    });
    let help = "False sharing: threads use different offsets of the line. True sharing: the same offset.";
    words(("verdict", "Looks like"), help, cells.map(Option::unwrap_or_default).collect())
}

fn thread_counts(grouper: &Grouper, groups: &[Group]) -> Column {
    let mut last_seen_in = vec![usize::MAX; grouper.accesses.symbols.frames().len()];
    let counts = groups.iter().enumerate().map(|(row, group)| {
        let threads = group.samples.iter().filter_map(|&it| grouper.accesses.named_thread(it as usize));
        let new = threads.filter(|it| std::mem::replace(&mut last_seen_in[it.index()], row) != row);
        Some(new.count() as i64).filter(|&count| count > 0)
    });
    let cells = Amounts::new(counts, Measure::default(), None);
    Column::new("threads", "Threads", "How many threads were sampled here.", cells)
}

fn functions(grouper: &Grouper, groups: &[Group]) -> Column {
    let cell = |group: &Group| {
        let functions = grouper.accesses.functions(&mut group.samples.iter().map(|&it| it as usize));
        let names: Vec<_> = functions.iter().take(2).map(|&it| name(it, grouper.accesses.symbols)).collect();
        let more = if functions.len() > 2 { format!(" +{}", functions.len() - 2) } else { String::new() };
        (names.join(", ") + &more, functions.len() as i64)
    };
    let help = "The code behind the accesses, the most contended first.";
    words(("functions", "Functions"), help, groups.iter().map(cell).collect())
}

fn words((id, title): (&'static str, &str), help: &str, mut cells: Vec<(String, i64)>) -> Column {
    cells.iter_mut().for_each(|(text, _)| *text = cut(text, LONGEST_CELL));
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
