//! Repositories as people have them: worktrees, submodules, links, and stores that fail.
