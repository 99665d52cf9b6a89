//! What a note's own words settle, whatever the model says. `tools/train` compiles this file too,
//! so that its figures are those of the whole guess.

/// Kubernetes often labels a deprecation as a cleanup, which the model would copy.
pub fn kind(text: &str) -> Option<&'static str> {
    let mut words = text.split_whitespace().skip_while(|word| word.ends_with(':'));
    let (verb, next) = (words.next()?, words.next()?);
    let is = |form: &str| verb.eq_ignore_ascii_case(form);
    // "Deprecated metrics are now hidden" is about something else.
    let has_object = next == "the" || next.starts_with(['`', '-']);
    (is("deprecate") || is("deprecates") || (is("deprecated") && has_object))
        .then_some("deprecation")
}
