//! The keys of YAML.

use yaml_rust2::parser::{Event, Parser};

use super::{BadLine, Part, Parts, close_parts};

/// A map or list that is being read.
struct Collection {
    is_map: bool,
    /// How many keys, values or items have begun in it.
    count: usize,
    /// The depth of the parts in it.
    depth: usize,
}

pub fn parts(text: &str) -> Parts {
    let mut parser = Parser::new_from_str(text);
    let (mut parts, mut open) = (Vec::new(), Vec::<Collection>::new());
    loop {
        let next = parser.next_token();
        let (event, marker) = next.map_err(|error| BadLine(error.marker().line() as u32))?;
        match event {
            Event::StreamEnd => break,
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            Event::Scalar(..)
            | Event::Alias(_)
            | Event::MappingStart(..)
            | Event::SequenceStart(..) => {
                let is_map = matches!(event, Event::MappingStart(..));
                let mut depth = 0;
                if let Some(around) = open.last_mut() {
                    let name = match &event {
                        Event::Scalar(key, ..) if around.is_map && around.count % 2 == 0 => {
                            Some(key.clone())
                        }
                        _ => (is_map && !around.is_map).then(|| around.count.to_string()),
                    };
                    let line = marker.line() as u32;
                    parts.extend(name.map(|name| Part {
                        name,
                        depth: around.depth,
                        start_line: line,
                        end_line: line,
                    }));
                    around.count += 1;
                    depth = around.depth + usize::from(around.is_map || is_map);
                }
                if is_map || matches!(event, Event::SequenceStart(..)) {
                    open.push(Collection {
                        is_map,
                        count: 0,
                        depth,
                    });
                }
            }
            _ => {}
        }
    }
    let is_filler =
        |line: &str| matches!(line.trim(), "" | "---") || line.trim_start().starts_with('#');
    close_parts(&mut parts, text, is_filler);
    Ok(parts)
}
