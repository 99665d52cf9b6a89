use super::Note;
use crate::model::{Remark, Rule};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::StageCase,
    summary: "Alpha and beta are written one way. Off until `style.stage_case` is `lower` or \
        `capital`; then always fixed, except at the start of a sentence.",
    bad: "Promoted the gear cache to Beta.",
    good: "Promoted the gear cache to beta.",
};

pub fn check(note: &Note) -> Vec<Remark> {
    let remark = |(index, word): (usize, &super::Word)| {
        let is_stage = ["alpha", "beta"].iter().any(|stage| word.text.eq_ignore_ascii_case(stage));
        let is_within_sentence =
            note.preceding(index).is_some() || note.text[..word.start].ends_with('(');
        let wanted =
            (is_stage && is_within_sentence).then(|| note.style.stage_case.apply(word.text))?;
        (wanted != word.text).then(|| {
            Remark::new(Rule::StageCase, word.span(), format!("write `{wanted}`")).with_fix(wanted)
        })
    };
    note.words.iter().enumerate().filter_map(remark).collect()
}
