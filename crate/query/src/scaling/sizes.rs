//! The size of each run's input, which only the user can state.

use model::{Code, Error, Result, order};

use crate::runs::Series;
use crate::{cut, printable};

/// From "250,500,1000", with one number for each run in the order that they were given in.
pub fn parse_sizes(text: &str, runs: usize) -> Result<Vec<f64>> {
    let refusal = |message: String| Error::new(message).coded(Code::BadOption);
    let size = |word: &str| {
        let size = word.parse().ok().filter(|size: &f64| size.is_normal() && *size > 0.0);
        size.ok_or_else(|| {
            refusal(format!("A size is a positive number, not \"{}\".", printable(&cut(word, 30))))
        })
    };
    let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
    let sizes: Vec<f64> = words.map(size).collect::<Result<_>>()?;
    let mut sorted = sizes.clone();
    order::sort_by(&mut sorted, f64::total_cmp);
    if sizes.len() != runs {
        let given =
            if sizes.len() == 1 { "is 1 size".to_owned() } else { format!("are {} sizes", sizes.len()) };
        Err(refusal(format!("There {given} for {runs} runs. Give one for each, as in 250,500,1000.")))
    } else if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        Err(refusal(format!("The size {} is given twice. Each run needs a size of its own.", pair[0])))
    } else {
        Ok(sizes)
    }
}

/// The numbers that the runs' commands, or else their names, differ by. They may as well be revisions.
pub fn offered_sizes(series: &Series) -> Option<String> {
    let commands: Vec<_> = series.runs.iter().map(|run| run.digest.command.as_str()).collect();
    let names: Vec<_> = series.runs.iter().map(|run| run.name.as_str()).collect();
    // Valgrind ends a name with the process id.
    let has_id = |name: &&str| name.split_once(".out.").is_some_and(|it| it.1.starts_with(char::is_numeric));
    let text =
        differences(&commands).or_else(|| differences(&names).filter(|_| !names.iter().any(has_id)))?;
    parse_sizes(&text, names.len()).is_ok().then_some(text)
}

fn differences(texts: &[&str]) -> Option<String> {
    let pieces = |text: &&str| -> Vec<Vec<u8>> {
        text.as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .map(<[u8]>::to_vec)
            .collect()
    };
    let all: Vec<_> = texts.iter().map(pieces).collect();
    let count = all.first().map(Vec::len).filter(|&count| all.iter().all(|it| it.len() == count))?;
    let mut differing = (0..count).filter(|&at| all.iter().any(|it| it[at] != all[0][at]));
    let first = differing.next()?;
    let numbers: Vec<_> = all.iter().map(|it| String::from_utf8_lossy(&it[first])).collect();
    differing.all(|at| all.iter().all(|it| it[at] == it[first])).then(|| numbers.join(","))
}
