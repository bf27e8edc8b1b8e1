//! Many processes at once on one checkout, with files changing and processes killed.
