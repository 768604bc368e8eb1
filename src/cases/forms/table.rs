//! CSV and TSV with a header.
//!
//! Quoting is strict, where a lenient reader would take the rest of the file into a cell whose
//! quote is left open, and so drop its cases.

use anyhow::{Context, Result, bail, ensure};
use memchr::{memchr, memrchr};

use super::{Form, Step, first_line, refuse_carriage_return};
use crate::cases::draft::Draft;
use crate::cases::split::{SplitFile, TextFile};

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

#[derive(Clone, Copy, Default)]
struct Dialect {
    delimiter: u8,
    /// The header has a space after each delimiter, so spaces around cells are layout.
    padded: bool,
}

impl Dialect {
    /// Passes each cell of the row that `text` starts with to `take`. `quoted` is scratch space.
    #[inline]
    fn split(
        self,
        text: &[u8],
        quoted: &mut Vec<u8>,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Step> {
        let (mut rest, mut spans_lines) = (text, false);
        loop {
            rest = self.skip_padding(rest);
            if let [b'"', inside @ ..] = rest {
                let Some(after) = unquote(inside, quoted) else { return Ok(Step::INCOMPLETE) };
                spans_lines = true;
                take(quoted)?;
                rest = self.skip_padding(after);
            } else {
                let is_end = |&byte: &u8| byte == self.delimiter || byte == b'\n' || byte == b'\r';
                let (cell, after) = rest.split_at(rest.iter().position(is_end).unwrap_or(0));
                take(if self.padded { cell.trim_ascii_end() } else { cell })?;
                rest = after;
            }
            match rest {
                [byte, after @ ..] if *byte == self.delimiter => rest = after,
                [b'\n', after @ ..] | [b'\r', b'\n', after @ ..] => {
                    return Ok(Step { spans_lines, ..Step::case(text.len() - after.len()) });
                }
                _ => {
                    refuse_carriage_return(rest[0])?;
                    bail!("text follows a closing quote; write a quote inside a cell as \"\"");
                }
            }
        }
    }

    #[inline]
    fn skip_padding(self, text: &[u8]) -> &[u8] {
        &text[text.iter().take_while(|&&byte| self.padded && byte == b' ').count()..]
    }
}

/// Reads up to the closing quote, if there is one, and returns what follows it.
fn unquote<'a>(mut text: &'a [u8], cell: &mut Vec<u8>) -> Option<&'a [u8]> {
    cell.clear();
    loop {
        let quote = memchr(b'"', text)?;
        let is_doubled = text.get(quote + 1) == Some(&b'"');
        cell.extend_from_slice(&text[..quote + usize::from(is_doubled)]);
        text = &text[quote + 1 + usize::from(is_doubled)..];
        if !is_doubled {
            return Some(text);
        }
    }
}

#[derive(Default)]
struct Table {
    dialect: Dialect,
    header: Vec<u8>,
    columns: Vec<Column>,
    /// How many columns come before and after the arguments, when those stand together.
    around_args: Option<(usize, usize)>,
}

/// Reads the header, whose delimiter is one of `delimiters`.
pub fn open(mut text: TextFile, delimiters: &[u8]) -> Result<SplitFile> {
    let mut table = Table::default();
    let mut declared = None;
    text.read_one(|text| {
        let (line, size) = first_line(text);
        // Excel reads and writes a first line that names the delimiter.
        if let [b's', b'e', b'p', b'=', delimiter] = line {
            declared = Some([*delimiter]);
            return Ok(Step::blank(size));
        }
        if line.iter().all(|byte| byte.is_ascii_whitespace() || delimiters.contains(byte)) {
            return Ok(Step::blank(size));
        }
        table.read_header(text, declared.as_ref().map_or(delimiters, |one| one))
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
        let is_other = |column: &&Column| **column != Column::Arg;
        let before = columns.iter().take_while(is_other).count();
        let after = columns[before..].iter().rev().take_while(is_other).count();
        let args = &columns[before..columns.len() - after];
        let stand_together = !args.is_empty() && !args.iter().any(|column| is_other(&column));
        let around_args = (stand_together && !dialect.padded).then_some((before, after));
        *self = Table { dialect, header: first_line(text).0.to_vec(), columns, around_args };
        Ok(step)
    }

    /// Whether the line is a whole row without quotes. The loops have no branch, and vectorise.
    #[inline]
    fn is_plain(&self, line: &[u8]) -> bool {
        let (mut delimiters, mut special) = (0, 0);
        for chunk in line.chunks(usize::from(u8::MAX)) {
            let mut count = 0u8;
            for &byte in chunk {
                count += u8::from(byte == self.dialect.delimiter);
                special |= u8::from((byte == b'"') | (byte == b'\r') | (byte == 0));
            }
            delimiters += usize::from(count);
        }
        special == 0 && delimiters + 1 == self.columns.len()
    }

    /// Takes the other cells off both ends, and copies the arguments in one pass.
    #[inline]
    fn read_plain(
        &self,
        mut line: &[u8],
        (before, after): (usize, usize),
        draft: &mut Draft,
    ) -> Result<()> {
        let delimiter = self.dialect.delimiter;
        for column in &self.columns[..before] {
            let end = memchr(delimiter, line).context("too few cells")?;
            column.fill(&line[..end], draft)?;
            line = &line[end + 1..];
        }
        for column in self.columns.iter().rev().take(after) {
            let end = memrchr(delimiter, line).context("too few cells")?;
            column.fill(&line[end + 1..], draft)?;
            line = &line[..end];
        }
        draft.args.extend(line.iter().map(|&byte| if byte == delimiter { 0 } else { byte }));
        draft.args.push(0);
        Ok(())
    }

    fn read_any(&self, text: &[u8], draft: &mut Draft) -> Result<Step> {
        let mut quoted = std::mem::take(&mut draft.scratch);
        let mut count = 0;
        let step = self.dialect.split(text, &mut quoted, |cell| {
            count += 1;
            self.columns.get(count - 1).map_or(Ok(()), |column| column.fill(cell, draft))
        })?;
        draft.scratch = quoted;
        let named = self.columns.iter().rposition(|&column| column != Column::Unnamed);
        ensure!(
            step == Step::INCOMPLETE || (named.unwrap_or(0) < count && count <= self.columns.len()),
            "the row has {count} cell{} where the header has {}, split at {:?}",
            if count == 1 { "" } else { "s" },
            self.columns.len(),
            self.dialect.delimiter as char
        );
        Ok(step)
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
        match self.around_args {
            Some(around) if self.is_plain(line) => {
                self.read_plain(line, around, draft).map(|()| Step::case(size))
            }
            _ => self.read_any(text, draft),
        }
    }

    fn quotes_line_breaks(&self) -> bool {
        true
    }
}
