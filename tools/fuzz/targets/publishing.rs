#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| relnote::invariants::publishing(text));
