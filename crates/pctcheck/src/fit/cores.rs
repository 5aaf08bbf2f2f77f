//! Sharing the search's arithmetic among cores. The result is the same on any number of them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// How many threads may work at once.
#[derive(Debug, Clone, Copy)]
pub struct Cores(pub usize);

impl Cores {
    /// What `work` gives for each of `items`, in their order.
    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let share = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            Vec::from_iter(places.map_while(|place| Some((place, work(items.get(place)?)))))
        };
        let mut results = thread::scope(|scope| {
            let others = Vec::from_iter((1..self.0.min(items.len())).map(|_| scope.spawn(share)));
            let own = share();
            Vec::from_iter(
                others.into_iter().flat_map(|it| it.join().expect("predicting does not panic")).chain(own),
            )
        });
        results.sort_unstable_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
