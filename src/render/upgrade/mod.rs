//! The answer to "what changes if I upgrade?".
