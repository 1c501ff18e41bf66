/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }
}

/// Maps offsets to lines as PHP counts them: `\n`, `\r\n` and a lone `\r` each end one.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    length: u32,
}

impl LineIndex {
    pub fn new(source: &[u8]) -> Self {
        let ends_line =
            |at: usize| source[at] == b'\n' || (source[at] == b'\r' && source.get(at + 1) != Some(&b'\n'));
        let later_starts = (0..source.len()).filter(|&at| ends_line(at)).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(later_starts).collect(), length: source.len() as u32 }
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The bytes of `line`, with its line break.
    pub fn span_of_line(&self, line: u32) -> Span {
        let start_of = |index: u32| self.starts.get(index as usize).copied().unwrap_or(self.length);
        Span::new(start_of(line.saturating_sub(1)), start_of(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_break_counts_once() {
        let lines = LineIndex::new(b"a\nb\r\nc\rd");
        assert_eq!([0, 2, 4, 5, 7].map(|offset| lines.line(offset)), [1, 2, 2, 3, 4]);
        assert_eq!(lines.span_of_line(2), Span::new(2, 5));
    }
}
