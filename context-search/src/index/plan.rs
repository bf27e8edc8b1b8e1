//! From a pattern to the rows that a block needs in order to hold a match.
//!
//! The pattern is first spelled out as a few *variants*, each a plain sequence of steps. Whatever is
//! too complex becomes a gap, so a plan can only ask for too little, never for too much.

use context_core::internal::SearchOptions;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};

use super::formula::Formula;
use super::signature::ASCII_LOOKALIKES;
use super::step::{ByteSet, Step, requirements};

/// Alternations are multiplied out up to this many variants.
const MAX_PRODUCT: usize = 16;
/// A longer alternation says nothing.
const MAX_VARIANTS: usize = 4096;
/// The rest of a longer variant is a gap.
const MAX_STEPS: usize = 200;
/// Planning for more steps than this, in all variants, would cost more than a scan.
const MAX_TOTAL_STEPS: usize = 100_000;
/// The bytes of a larger class are not worth telling apart.
const MAX_CLASS_CHARACTERS: usize = 16;

type Variants = Vec<Vec<Step>>;

/// `None` if any block may match.
pub(super) fn plan(options: &SearchOptions) -> Option<Formula> {
    // Joined and parsed exactly as grep-regex does it.
    let group = |pattern: &String| match options.fixed {
        true => format!("(?:{})", regex_syntax::escape(pattern)),
        false => format!("(?:{pattern})"),
    };
    let pattern = options
        .patterns
        .iter()
        .map(group)
        .collect::<Vec<_>>()
        .join("|");
    let mut parser = ParserBuilder::new();
    parser
        .utf8(false)
        .multi_line(true)
        .case_insensitive(options.ignore_case);
    let formula = any_of(&spell(&parser.build().parse(&pattern).ok()?));
    (!formula.is_always_true()).then_some(formula)
}

fn any_of(variants: &Variants) -> Formula {
    if variants.iter().map(Vec::len).sum::<usize>() > MAX_TOTAL_STEPS {
        return Formula::all(Vec::new());
    }
    Formula::any(variants.iter().map(|steps| requirements(steps)).collect())
}

fn anything() -> Variants {
    vec![vec![Step::Gap(ByteSet::ALL)]]
}

/// The parser limits nesting, and with it this recursion.
fn spell(hir: &Hir) -> Variants {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![vec![]],
        HirKind::Literal(literal) => {
            let bytes = literal
                .0
                .iter()
                .map(|byte| Step::Byte(ByteSet::of([*byte])));
            join(vec![vec![]], vec![bytes.take(MAX_STEPS + 1).collect()])
        }
        HirKind::Class(Class::Bytes(class)) => {
            let bytes = class.iter().flat_map(|range| range.start()..=range.end());
            vec![vec![Step::Byte(ByteSet::of(bytes))]]
        }
        HirKind::Class(Class::Unicode(class)) => spell_class(class),
        HirKind::Capture(capture) => spell(&capture.sub),
        HirKind::Repetition(repetition) => spell_repetition(repetition),
        HirKind::Concat(parts) => parts.iter().map(spell).fold(vec![vec![]], join),
        HirKind::Alternation(branches) => {
            let variants: Variants = branches
                .iter()
                .flat_map(spell)
                .take(MAX_VARIANTS + 1)
                .collect();
            if variants.len() > MAX_VARIANTS {
                anything()
            } else {
                variants
            }
        }
    }
}

fn join(heads: Variants, mut tails: Variants) -> Variants {
    if heads.len() > 1 && tails.len() > 1 && heads.len() * tails.len() > MAX_PRODUCT {
        tails = vec![vec![Step::Nested(any_of(&tails).into())]];
    }
    let mut joined = Vec::new();
    for head in heads {
        for (mut steps, tail) in std::iter::repeat_n(head, tails.len()).zip(&tails) {
            steps.extend_from_slice(tail);
            if steps.len() > MAX_STEPS {
                steps.truncate(MAX_STEPS);
                steps.push(Step::Gap(ByteSet::ALL));
            }
            joined.push(steps);
        }
    }
    joined
}

fn spell_class(class: &ClassUnicode) -> Variants {
    let is_lookalike = |it: &char| ASCII_LOOKALIKES.contains(&&*it.encode_utf8(&mut [0; 4]));
    let characters = || {
        class
            .iter()
            .flat_map(|it| it.start()..=it.end())
            .filter(|it| !is_lookalike(it))
    };
    let ascii = ByteSet::of(characters().take_while(char::is_ascii).map(|it| it as u8));
    let wide: Vec<char> = characters()
        .filter(|it| !it.is_ascii())
        .take(MAX_CLASS_CHARACTERS + 1)
        .collect();
    if wide.len() > MAX_CLASS_CHARACTERS {
        return vec![vec![Step::Character(ascii.union(ByteSet::NOT_ASCII))]];
    }
    // One variant for each length of encoding, with the bytes that can stand at each place.
    let mut by_length: [Vec<ByteSet>; 4] = Default::default();
    by_length[0].extend(Some(ascii).filter(|it| !it.is_empty()));
    for character in wide {
        let places = &mut by_length[character.len_utf8() - 1];
        places.resize(character.len_utf8(), ByteSet::default());
        for (place, byte) in places
            .iter_mut()
            .zip(character.encode_utf8(&mut [0; 4]).bytes())
        {
            *place = place.union(ByteSet::of([byte]));
        }
    }
    let lengths = by_length.into_iter().filter(|places| !places.is_empty());
    let variants: Variants = lengths
        .map(|places| places.into_iter().map(Step::Byte).collect())
        .collect();
    if variants.is_empty() {
        anything()
    } else {
        variants
    }
}

fn spell_repetition(repetition: &Repetition) -> Variants {
    let mut once = spell(&repetition.sub);
    if (repetition.min, repetition.max) == (0, Some(1)) {
        once.push(Vec::new());
        return once;
    }
    let steps = || once.iter().flatten();
    let is_simple = once.len() == 1 && !steps().any(|step| matches!(step, Step::Nested(_)));
    let copies = repetition
        .min
        .min(if is_simple { MAX_STEPS as u32 } else { 1 });
    let mut variants = (0..copies).map(|_| once.clone()).fold(vec![vec![]], join);
    if repetition.max != Some(copies) {
        let bytes = steps()
            .map(Step::bytes)
            .fold(ByteSet::default(), ByteSet::union);
        variants = join(variants, vec![vec![Step::Gap(bytes)]]);
    }
    variants
}
