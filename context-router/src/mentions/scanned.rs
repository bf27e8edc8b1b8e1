//! Sorts the lines that one search found for many words under the word that each holds.

use context_core::internal::{Language, Mention, composed, contains_word, is_word_character};
use context_search::FileMatches;

use super::ByWord;

pub(super) fn by_word(files: &[(FileMatches, Language)], words: &[&str]) -> ByWord {
    // Nearly every word is an identifier, and so can be looked up however many there are.
    let mut others = words.to_vec();
    others.retain(|word| !word.chars().all(is_word_character));
    let mut found: ByWord = words
        .iter()
        .map(|word| ((*word).to_owned(), Vec::new()))
        .collect();
    for &(ref file, language) in files {
        for line in &file.lines {
            let text = composed(&line.text);
            let identifiers = text.split(|character| !is_word_character(character));
            let others = (others.iter().copied()).filter(|word| contains_word(&text, word));
            for word in identifiers.filter(|word| !word.is_empty()).chain(others) {
                let Some(mentions) = found.get_mut(word) else {
                    continue;
                };
                let mention = last_for(mentions, file, language);
                if mention.lines.last() != Some(&line.number) {
                    mention.lines.push(line.number);
                    mention.may_define =
                        mention.may_define || context_syntax::may_define(language, &text, word);
                }
            }
        }
    }
    found
}

/// The last mention, which is begun unless it is the file's.
fn last_for<'m>(
    mentions: &'m mut Vec<Mention>,
    file: &FileMatches,
    language: Language,
) -> &'m mut Mention {
    if mentions.last().is_none_or(|last| last.path != file.path) {
        mentions.push(Mention {
            word: 0,
            path: file.path.clone(),
            language,
            lines: Vec::new(),
            may_define: false,
        });
    }
    let last = mentions.len() - 1;
    &mut mentions[last]
}
