//! CSV and TSV with a header.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use memchr::{memchr, memrchr};

use super::cells::Dialect;
use super::plain::{copy_plain, line_break};
use super::{Form, Step, first_line};
use crate::cases::draft::Draft;
use crate::cases::split::{SplitFile, TextFile};

const DELIMITERS: &[u8] = b",;\t";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    Arg,
    Id,
    Stdin,
    Stdout,
    Exit,
    /// As a delimiter at the end of each line makes. Its cells must be empty.
    Unnamed,
}

impl Column {
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "id" => Column::Id,
            "stdin" => Column::Stdin,
            "stdout" => Column::Stdout,
            "exit" => Column::Exit,
            "" => Column::Unnamed,
            _ => Column::Arg,
        }
    }

    fn is_reserved(self) -> bool {
        !matches!(self, Column::Arg | Column::Unnamed)
    }

    #[inline]
    fn fill(self, cell: &[u8], draft: &mut Draft) -> Result<()> {
        match self {
            Column::Arg => draft.push_arg(cell)?,
            Column::Id => draft.id.extend_from_slice(cell),
            Column::Stdin => draft.stdin.extend_from_slice(cell),
            Column::Stdout => {
                draft.has_stdout = true;
                draft.stdout.extend_from_slice(cell);
            }
            Column::Exit => match cell.trim_ascii() {
                [] => {}
                [digit @ b'0'..=b'9'] => draft.exit = Some(digit - b'0'),
                text => draft.set_exit(&String::from_utf8_lossy(text))?,
            },
            Column::Unnamed => ensure!(cell.is_empty(), "a value in a column that has no name"),
        }
        Ok(())
    }
}

#[derive(Default)]
struct Table {
    dialect: Dialect,
    header: Vec<u8>,
    columns: Vec<Column>,
    /// The columns of the arguments, when those stand together.
    args: Option<Range<usize>>,
}

/// Reads the header. `expected` is the delimiter if the header has it.
pub fn open(mut text: TextFile, mut expected: Option<u8>) -> Result<SplitFile> {
    let mut table = Table::default();
    text.read_one(|text| {
        let (line, size) = first_line(text);
        // Excel reads and writes a first line that names the delimiter.
        if let [b's', b'e', b'p', b'=', delimiter] = line {
            expected = Some(*delimiter);
            return Ok(Step::blank(size));
        }
        if line.iter().all(|byte| byte.is_ascii_whitespace() || DELIMITERS.contains(byte)) {
            return Ok(Step::blank(size));
        }
        match expected.filter(|delimiter| line.contains(delimiter)) {
            Some(delimiter) => table.read_header(text, &[delimiter]),
            None => table.read_header(text, DELIMITERS),
        }
    })?;
    Ok(SplitFile::new(text, table))
}

/// The header as one delimiter splits it.
struct Header {
    dialect: Dialect,
    names: Vec<String>,
    step: Step,
}

impl Header {
    fn read(text: &[u8], delimiter: u8) -> Result<Self> {
        let mut gaps = first_line(text).0.split(|&byte| byte == delimiter).skip(1).peekable();
        let padded = gaps.peek().is_some() && gaps.all(|cell| cell.starts_with(b" "));
        let dialect = Dialect { delimiter, padded };
        let mut names = Vec::new();
        let step = dialect.split(text, &mut Vec::new(), |name| {
            ensure!(!name.contains(&0), "the file is not text; save it as UTF-8");
            names.push(String::from_utf8_lossy(name).trim().to_owned());
            Ok(())
        })?;
        Ok(Header { dialect, names, step })
    }

    /// Prefers the delimiter that yields a reserved name, and then one that occurs at all.
    fn choose(text: &[u8], delimiters: &[u8]) -> Result<Self> {
        let merit = |header: &Header| {
            let has_reserved = header.names.iter().any(|name| Column::named(name).is_reserved());
            (has_reserved, header.names.len() > 1)
        };
        let mut readings: Vec<_> = delimiters.iter().map(|&one| Header::read(text, one)).collect();
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.as_ref().ok().map(merit)));
        let mut readings = readings.into_iter();
        let best = readings.next().context("no delimiter")??;
        if let Some(Ok(other)) = readings.next() {
            let [one, another] = [&best, &other].map(|header| header.dialect.delimiter as char);
            ensure!(
                best.names.len() == 1 || merit(&best) != merit(&other),
                "the header has both {one:?} and {another:?}; quote the names that hold one"
            );
        }
        Ok(best)
    }
}

impl Table {
    fn read_header(&mut self, text: &[u8], delimiters: &[u8]) -> Result<Step> {
        let Header { dialect, names, step } = Header::choose(text, delimiters)?;
        if step == Step::INCOMPLETE {
            return Ok(step);
        }
        let columns: Vec<_> = names.iter().map(|name| Column::named(name)).collect();
        let is_number = |name: &&String| name.parse::<f64>().is_ok_and(f64::is_finite);
        if let Some(number) = names.iter().find(is_number) {
            ensure!(
                columns.iter().any(|column| column.is_reserved()),
                "the first row must name the columns, as in `a,b,stdout`, but it holds `{number}`"
            );
        }
        for (index, column) in columns.iter().enumerate() {
            let is_repeated = column.is_reserved() && columns[..index].contains(column);
            ensure!(!is_repeated, "the header has `{}` twice", names[index]);
        }
        let is_arg = |column: &Column| *column == Column::Arg;
        let ends = columns.iter().position(is_arg).zip(columns.iter().rposition(is_arg));
        let args = ends.map(|(first, last)| first..last + 1);
        let args = args.filter(|args| !dialect.padded && columns[args.clone()].iter().all(is_arg));
        *self = Table { dialect, header: first_line(text).0.to_vec(), columns, args };
        Ok(step)
    }

    /// Reads the cells before the row's first quoted one, if it can do so in bulk: all are copied as
    /// arguments, and the others then come off both ends. Gives their number and their size with
    /// the delimiter after them.
    #[inline]
    fn read_plain(&self, text: &[u8], draft: &mut Draft) -> Result<(usize, usize)> {
        let Some(args) = &self.args else { return Ok((0, 0)) };
        let delimiter = self.dialect.delimiter;
        let plain = copy_plain(text, &[delimiter], b"\"", &mut draft.args);
        let (cells, rest) = text.split_at(plain.size);
        let (mut cells, count) = match (cells.strip_suffix(&[delimiter]), rest) {
            (Some(cells), [b'"', ..]) => (cells, plain.separators),
            _ => (cells, line_break(rest).map_or(0, |_| plain.separators + 1)),
        };
        if !(args.start + 1..=self.columns.len()).contains(&count) {
            draft.args.clear();
            return Ok((0, 0));
        }
        let size = cells.len() + 1;
        for column in self.columns[args.end.min(count)..count].iter().rev() {
            let end = memrchr(delimiter, cells).context("too few cells")?;
            column.fill(&cells[end + 1..], draft)?;
            cells = &cells[..end];
        }
        draft.args.truncate(cells.len());
        for column in &self.columns[..args.start] {
            let end = memchr(delimiter, cells).context("too few cells")?;
            column.fill(&cells[..end], draft)?;
            cells = &cells[end + 1..];
        }
        draft.args.drain(..draft.args.len() - cells.len());
        draft.args.push(0);
        Ok((count, size))
    }

    /// Reads the rest of a row of which `count` cells are read.
    fn read_rest(&self, text: &[u8], mut count: usize, draft: &mut Draft) -> Result<Step> {
        let mut quoted = std::mem::take(&mut draft.scratch);
        let step = self.dialect.split(text, &mut quoted, |cell| {
            count += 1;
            self.columns.get(count - 1).map_or(Ok(()), |column| column.fill(cell, draft))
        })?;
        draft.scratch = quoted;
        if step != Step::INCOMPLETE {
            self.check_count(count)?;
        }
        Ok(step)
    }

    /// A row may lack the unnamed columns at the end.
    #[inline]
    fn check_count(&self, count: usize) -> Result<()> {
        let missing = self.columns.get(count..);
        ensure!(
            missing.is_some_and(|missing| missing.iter().all(|&column| column == Column::Unnamed)),
            "the row has {count} cell{} where the header has {}, split at {:?}",
            if count == 1 { "" } else { "s" },
            self.columns.len(),
            self.dialect.delimiter as char
        );
        Ok(())
    }
}

impl Form for Table {
    #[inline]
    fn read(&self, text: &[u8], draft: &mut Draft) -> Result<Step> {
        let (line, size) = first_line(text);
        if line.iter().all(|&byte| byte == b' ' || byte == self.dialect.delimiter) {
            if !line.contains(&self.dialect.delimiter) {
                return Ok(Step::blank(size));
            }
            ensure!(
                !self.columns.iter().any(|column| matches!(column, Column::Arg | Column::Id)),
                "every cell is empty; remove the row, or write \"\" in a cell if it is a case"
            );
        }
        ensure!(line != self.header || self.columns.len() == 1, "the header is repeated");
        let (count, plain) = self.read_plain(text, draft)?;
        if plain > line.len() {
            return self.check_count(count).map(|()| Step::case(size));
        }
        let step = self.read_rest(&text[plain..], count, draft)?;
        Ok(if step == Step::INCOMPLETE { step } else { Step { size: plain + step.size, ..step } })
    }

    fn quotes_line_breaks(&self) -> bool {
        true
    }
}
