//! The text of commits and their changes.

use std::fmt::{self, Formatter};

use crate::internal::{Printable, path};
use crate::{Evidence, Section};

/// Whether a row tells of the past, and so of no line that a file has now.
pub(crate) fn is_history(row: &Evidence) -> bool {
    matches!(row.section(), Section::Commit | Section::Change)
}

/// Whatever a commit's author wrote is indented or follows its id, so it cannot pass for a row.
pub(crate) fn write(f: &mut Formatter<'_>, rows: &[Evidence]) -> fmt::Result {
    let mut named = None;
    for row in rows {
        let mut lines = row.text().into_iter().flat_map(|text| text.split('\n'));
        if row.section() == Section::Commit {
            let subject = Printable(lines.next().unwrap_or_default());
            write!(
                f,
                "{}  {subject}",
                Printable(row.commit().unwrap_or_default())
            )?;
        } else {
            let file = row.address();
            write!(f, "  @@ ")?;
            if named.as_ref() != Some(&file) || row.line().is_none() {
                write!(f, "{}", Printable(&path::shown(&file)))?;
                row.line().map_or(Ok(()), |_| write!(f, ":"))?;
            }
            row.line().map_or(Ok(()), |line| write!(f, "{line}"))?;
            row.symbol()
                .map_or(Ok(()), |name| write!(f, "  in {}", Printable(name)))?;
            named = Some(file);
        }
        row.remark()
            .map_or(Ok(()), |remark| write!(f, "  [{}]", Printable(remark)))?;
        writeln!(f)?;
        let mark = if row.section() == Section::Commit {
            "> "
        } else {
            ""
        };
        lines.try_for_each(|line| writeln!(f, "  {mark}{}", Printable(line.trim_end())))?;
    }
    Ok(())
}
