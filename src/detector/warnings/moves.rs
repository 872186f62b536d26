//! Tells what a change brought from what it only moved.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::sides::Sides;

/// Takes out the items that have the same key on both sides, one for one. An item without a key
/// stays. Call it for each key in turn, the surest first.
pub fn cancel<T, K: Hash + Eq>(items: &mut Sides<Vec<T>>, key: impl Fn(&T) -> Option<K>) {
    if items.before.is_empty() || items.after.is_empty() {
        return;
    }
    let mut counts = items.as_ref().swapped().map(|other| {
        let mut counts = FxHashMap::<K, usize>::default();
        other.iter().filter_map(&key).for_each(|key| *counts.entry(key).or_default() += 1);
        counts
    });
    let sides = [(&mut items.before, &mut counts.before), (&mut items.after, &mut counts.after)];
    for (items, partners) in sides {
        items.retain(|item| match key(item).and_then(|key| partners.get_mut(&key)) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        });
    }
}
