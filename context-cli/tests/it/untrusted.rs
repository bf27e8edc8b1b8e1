//! What a hostile repository cannot do.
