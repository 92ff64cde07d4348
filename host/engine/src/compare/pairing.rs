use super::{Comparer, fingerprint::Mask};
use crate::schema::Tree;
use foldhash::{HashMap, HashMapExt};
use std::{collections::BTreeMap, hash::Hash, iter::successors};
use tfwasm_wit::{Step, Value};

/// Gives each wanted element at most one partner among those that we have, and each of those to at most one.
pub(crate) struct Pairs<'v> {
    have: &'v [Value],
    partners: Vec<Option<usize>>,
    owners: Vec<Option<usize>>,
}

impl<'v> Pairs<'v> {
    pub fn none(wanted: usize, have: &'v [Value]) -> Self {
        Self {
            have,
            partners: vec![None; wanted],
            owners: vec![None; have.len()],
        }
    }

    pub fn in_place(have: &'v [Value]) -> Self {
        let partners: Vec<_> = (0..have.len()).map(Some).collect();
        Self {
            have,
            owners: partners.clone(),
            partners,
        }
    }

    /// Pairs what is equal, by position first so that duplicates stay in place.
    pub fn exact(wanted: &[Value], have: &'v [Value]) -> Self {
        let mut pairs = Self::none(wanted.len(), have);
        for index in
            (0..wanted.len().min(have.len())).filter(|index| wanted[*index] == have[*index])
        {
            pairs.join(index, index);
        }
        let pending: Vec<_> = pairs
            .unpaired()
            .filter(|index| wanted[*index].is_wholly_known())
            .collect();
        if !pending.is_empty() {
            let mut buckets = Buckets::new(
                have.len(),
                pairs.free().into_iter().map(|index| (index, &have[index])),
            );
            for index in pending {
                let first = buckets.free(&&wanted[index], &pairs).next();
                if let Some(partner) = first {
                    pairs.join(index, partner);
                }
            }
        }
        pairs
    }

    pub fn join(&mut self, wanted: usize, have: usize) {
        (self.partners[wanted], self.owners[have]) = (Some(have), Some(wanted));
    }

    pub fn partner(&self, wanted: usize) -> Option<usize> {
        self.partners[wanted]
    }

    pub fn owner(&self, have: usize) -> Option<usize> {
        self.owners[have]
    }

    pub fn unpaired(&self) -> impl Iterator<Item = usize> {
        (0..self.partners.len()).filter(|index| self.partners[*index].is_none())
    }

    pub fn left_over(&self) -> impl Iterator<Item = &'v Value> {
        self.free().into_iter().map(|index| &self.have[index])
    }

    fn free(&self) -> Vec<usize> {
        (0..self.have.len())
            .filter(|index| self.owners[*index].is_none())
            .collect()
    }
}

/// Indices by key, each bucket a chain in their order.
struct Buckets<K> {
    /// The first of each chain, and the first that may still be free.
    heads: HashMap<K, [Option<usize>; 2]>,
    next: Vec<Option<usize>>,
}

impl<K: Hash + Eq> Buckets<K> {
    fn new(
        size: usize,
        keyed: impl DoubleEndedIterator<Item = (usize, K)> + ExactSizeIterator,
    ) -> Self {
        let mut buckets = Self {
            heads: HashMap::with_capacity(keyed.len()),
            next: vec![None; size],
        };
        for (index, key) in keyed.rev() {
            buckets.next[index] = buckets
                .heads
                .insert(key, [Some(index); 2])
                .and_then(|[first, _]| first);
        }
        buckets
    }

    fn all(&self, key: &K) -> impl Iterator<Item = usize> + use<'_, K> {
        successors(self.heads.get(key).and_then(|[first, _]| *first), |index| {
            self.next[*index]
        })
    }

    /// Taken ones at the front are passed once, so that a bucket of many equals is not scanned again and again.
    fn free<'a>(
        &'a mut self,
        key: &K,
        pairs: &'a Pairs,
    ) -> impl Iterator<Item = usize> + use<'a, K> {
        let is_free = |index: &usize| pairs.owners[*index].is_none();
        let next = |index: &usize| self.next[*index];
        let first = self.heads.get_mut(key).and_then(|[_, free]| {
            *free = successors(*free, next).find(is_free);
            *free
        });
        successors(first, next).filter(is_free)
    }
}

/// A wanted element's pattern, and where to look for what matches it.
struct Search {
    pattern: Value,
    mask: usize,
    fingerprint: u64,
}

const ELEMENT: Step = Step::Element(Value::Null);

/// An object with only the attributes that `keep` picks, at any depth of objects. The rest match anything.
pub(crate) fn keeping(tree: &Tree, value: &Value, keep: &impl Fn(&Tree) -> bool) -> Value {
    if !tree.is_object() || !value.is_present() {
        return Value::UNKNOWN;
    }
    let kept = tree.map_parts(value, |tree, part| {
        if keep(tree) {
            part.clone()
        } else {
            keeping(tree, part, keep)
        }
    });
    if kept.parts().all(Value::is_unknown) {
        Value::UNKNOWN
    } else {
        kept
    }
}

impl Comparer<'_, '_> {
    /// Pairs each unpaired element that has a pattern with the first free one that matches it. Patterns with fewer
    /// unknowns choose first. The cost is the number of elements times the number of ways that unknowns lie in them.
    pub async fn pair(
        &mut self,
        element: &Tree,
        pairs: &mut Pairs<'_>,
        pattern: impl Fn(usize) -> Option<Value> + Send,
    ) {
        let (have, free) = (pairs.have, pairs.free());
        if free.is_empty() {
            return;
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, pattern) in pairs
            .unpaired()
            .filter_map(|index| Some((index, pattern(index)?)))
        {
            let mask = Mask::of(element, &pattern);
            groups
                .entry((mask.gaps(element), mask))
                .or_default()
                .push((index, pattern));
        }
        let (mut by_mask, mut searches) = (Vec::new(), BTreeMap::new());
        for ((_, mask), patterns) in groups {
            let mut keyed = Vec::with_capacity(free.len());
            for &index in &free {
                keyed.push((
                    index,
                    self.fingerprint(ELEMENT, element, &have[index], &mask)
                        .await,
                ));
            }
            let mut buckets = Buckets::new(have.len(), keyed.into_iter());
            for (index, pattern) in patterns {
                let fingerprint = self.fingerprint(ELEMENT, element, &pattern, &mask).await;
                let mut found = None;
                for candidate in buckets.free(&fingerprint, pairs) {
                    if self
                        .part_matches(ELEMENT, element, &pattern, &have[candidate])
                        .await
                    {
                        found = Some(candidate);
                        break;
                    }
                }
                found.inspect(|partner| pairs.join(index, *partner));
                searches.insert(
                    index,
                    Search {
                        pattern,
                        mask: by_mask.len(),
                        fingerprint,
                    },
                );
            }
            by_mask.push(buckets);
        }
        if by_mask.len() > 1 && !pairs.free().is_empty() {
            self.make_room(element, pairs, &searches, &by_mask).await;
        }
    }

    /// A pattern may have taken the only match of another while it had a second one itself, which would be a diff
    /// that never clears. This looks for a chain of such moves that ends at a free element.
    async fn make_room(
        &mut self,
        element: &Tree,
        pairs: &mut Pairs<'_>,
        searches: &BTreeMap<usize, Search>,
        by_mask: &[Buckets<u64>],
    ) {
        // What a failed search has reached leads nowhere, so it stays marked.
        let mut reached_from = HashMap::new();
        for start in pairs
            .unpaired()
            .filter(|index| searches.contains_key(index))
            .collect::<Vec<_>>()
        {
            let (mut pending, mut reached, mut end) = (vec![start], Vec::new(), None);
            while let Some(wanted) = pending.pop().filter(|_| end.is_none()) {
                let Search {
                    pattern,
                    mask,
                    fingerprint,
                } = &searches[&wanted];
                for candidate in by_mask[*mask].all(fingerprint) {
                    if end.is_none()
                        && !reached_from.contains_key(&candidate)
                        && self
                            .part_matches(ELEMENT, element, pattern, &pairs.have[candidate])
                            .await
                    {
                        reached_from.insert(candidate, wanted);
                        reached.push(candidate);
                        match pairs.owner(candidate) {
                            Some(owner) => pending.push(owner),
                            None => end = Some(candidate),
                        }
                    }
                }
            }
            let found = end.is_some();
            while let Some(candidate) = end {
                let wanted = reached_from[&candidate];
                end = pairs.partner(wanted);
                pairs.join(wanted, candidate);
            }
            if found {
                reached
                    .iter()
                    .for_each(|candidate| _ = reached_from.remove(candidate));
            }
        }
    }

    /// Pairs by the attributes that the schema declares as keys, where they are known.
    pub async fn pair_by_key(&mut self, element: &Tree, pairs: &mut Pairs<'_>, wanted: &[Value]) {
        let keys_known = |value: &Value| {
            value.is_present()
                && element
                    .parts
                    .iter()
                    .zip(value.parts())
                    .all(|(tree, key)| !tree.key || key.is_wholly_known())
        };
        let keys = |value| {
            element.map_parts(value, |tree, part| {
                if tree.key {
                    part.clone()
                } else {
                    Value::UNKNOWN
                }
            })
        };
        if element.has_keys() {
            self.pair(element, pairs, |index| {
                keys_known(&wanted[index]).then(|| keys(&wanted[index]))
            })
            .await;
        }
    }
}
