//! A bound on recursion through a repository's code, which may be cyclic or endless.

use std::cell::Cell;

/// Bounds the depth of a recursive evaluation and the steps of its outermost call, and counts the
/// calls that it refuses. Compare [`cuts`](Self::cuts) before and after some work to learn whether
/// its result is whole.
#[derive(Debug)]
pub struct Guard {
    max_depth: u32,
    max_steps: u32,
    depth: Cell<u32>,
    steps: Cell<u32>,
    cuts: Cell<u64>,
}

impl Guard {
    /// Allows `max_depth` nested calls, and `max_steps` calls in all under each outermost one.
    pub fn new(max_depth: u32, max_steps: u32) -> Self {
        Self {
            max_depth,
            max_steps,
            depth: Cell::new(0),
            steps: Cell::new(0),
            cuts: Cell::new(0),
        }
    }

    /// Runs `work` one level deeper. Past a limit it counts a cut and gives the default instead.
    pub fn run<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        let steps = if depth == 0 { 0 } else { self.steps.get() + 1 };
        if depth >= self.max_depth || steps > self.max_steps {
            self.cuts.set(self.cuts.get() + 1);
            return T::default();
        }
        self.steps.set(steps);
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }

    /// How many calls have been refused so far.
    pub fn cuts(&self) -> u64 {
        self.cuts.get()
    }

    /// Whether no call is running, so that the next one has the whole allowance.
    pub fn is_idle(&self) -> bool {
        self.depth.get() == 0
    }
}

#[cfg(test)]
mod tests {
    use super::Guard;

    fn descend(guard: &Guard) -> u32 {
        guard.run(|| 1 + descend(guard))
    }

    #[test]
    fn endless_recursion_is_cut_at_the_depth() {
        let guard = Guard::new(5, 100);
        assert_eq!((descend(&guard), guard.cuts()), (5, 1));
        assert!(guard.is_idle());
    }

    #[test]
    fn each_outermost_call_has_its_own_steps() {
        let guard = Guard::new(5, 3);
        let fan_out = || guard.run(|| (0..10).map(|_| guard.run(|| 1)).sum::<u32>());
        assert_eq!((fan_out(), fan_out(), guard.cuts()), (3, 3, 14));
    }
}
