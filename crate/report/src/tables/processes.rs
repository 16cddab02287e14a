//! The processes of one command.

use query::runs::Process;

use super::{Amounts, Cells, RowName, Table};
use crate::Label;
use crate::text::{base_name, cut, printable};

/// A linker's command line has thousands of characters.
const LONGEST_COMMAND: usize = 100;

/// `cc1plus -quiet x.cpp` for `/usr/lib/gcc/cc1plus -quiet x.cpp`.
pub fn short_command(command: &str, longest: usize) -> String {
    let program = command.split(' ').next().unwrap_or_default();
    printable(&cut(&[base_name(program), &command[program.len()..]].concat(), longest)).into_owned()
}

/// `title` is that of the cost. The processes are not empty.
pub fn process_table(processes: &[Process], title: &str) -> Table {
    let name = |it: &Process| Label {
        short: short_command(it.command, LONGEST_COMMAND),
        ..Label::plain(it.command)
    };
    let names = processes.iter().map(|process| RowName::Labelled(Box::new(name(process))));
    let mut table = Table::new("Command", names, String::new());
    let pid =
        |it: &Process| (it.pid.map(|pid| pid.to_string()).unwrap_or_default(), it.pid.unwrap_or(0) as i64);
    table.add("pid", "Process", "Its id.", Cells::Texts(processes.iter().map(pid).collect()));
    let measure = processes[0].measure;
    let costs = processes.iter().map(|it| (it.measure == measure).then_some(it.cost));
    table.add("cost", title, "Its own, without that of its children.", Amounts::new(costs, measure, None));
    table
}
