//! Finds partners for the elements of a list or set, by hashing. The comparer stands at the collection.

use super::{
    Comparer, Pairs,
    coverage::Coverage,
    index::{Index, Place},
};
use foldhash::{HashMap, HashMapExt};
use std::collections::BTreeMap;
use tfwasm_wit::Value;

/// Up to so many ways that unknowns lie in the patterns, each gets a table of its own.
const FEW_COVERAGES: usize = 8;

/// For each wanted element that has a pattern, where to look for what matches it.
struct Searches<'a> {
    by_element: BTreeMap<usize, (Value, Place)>,
    index: Index<'a>,
}

impl Comparer<'_> {
    /// Pairs each unpaired element that has a pattern with the first free one that matches it. Patterns with fewer
    /// unknowns choose first.
    pub async fn pair(
        self,
        pairs: &mut Pairs<'_>,
        pattern_of: impl Fn(usize) -> Option<Value> + Send,
    ) {
        let free = pairs.free();
        if free.is_empty() {
            return;
        }
        let element = self.schema().element_schema();
        let mut by_coverage = BTreeMap::<_, Vec<_>>::new();
        for index in pairs.unpaired() {
            let Some(pattern) = pattern_of(index) else {
                continue;
            };
            let coverage = Coverage::of(element, &pattern);
            by_coverage
                .entry((coverage.gaps(element), coverage))
                .or_default()
                .push((index, pattern));
        }

        let coverages = by_coverage.len();
        let mut searches = Searches {
            by_element: BTreeMap::new(),
            index: Index::new(self, pairs.have, free),
        };
        for ((_, coverage), patterns) in by_coverage {
            let mut rough_places = None;
            if coverages > FEW_COVERAGES {
                rough_places = searches.index.rough_places(&patterns, &coverage).await;
            }
            for (position, (wanted, pattern)) in patterns.into_iter().enumerate() {
                let place = match &rough_places {
                    Some(places) => places[position],
                    None => searches.index.exact_place(&pattern, &coverage).await,
                };
                let candidates = searches.index.tables[place.table].free(&place.fingerprint, pairs);
                if let Some(partner) = self.first_match(&pattern, pairs.have, candidates).await {
                    pairs.join(wanted, partner);
                }
                searches.by_element.insert(wanted, (pattern, place));
            }
        }
        let patterns_may_compete = coverages > 1;
        if patterns_may_compete && !pairs.free().is_empty() {
            self.augment(pairs, &searches).await;
        }
    }

    /// Pairs by the attributes that the schema declares as keys, where they are known.
    pub async fn pair_by_key(self, pairs: &mut Pairs<'_>, wanted: &[Value]) {
        let element = self.schema().element_schema();
        if element.has_keys() {
            self.pair(pairs, |index| element.keys_of(&wanted[index]))
                .await;
        }
    }

    /// Whether two of these elements mean the same. They may be patterns, with their unknowns in the same places.
    pub async fn has_duplicates(self, elements: &[Value]) -> bool {
        let Some(first) = elements.first() else {
            return false;
        };
        let coverage = Coverage::of(self.schema().element_schema(), first);
        let mut seen = HashMap::<u64, Vec<usize>>::with_capacity(elements.len());
        for (index, element) in elements.iter().enumerate() {
            let alike = seen
                .entry(self.element_fingerprint(element, &coverage).await)
                .or_default();
            if self
                .first_match(element, elements, alike.clone().into_iter())
                .await
                .is_some()
            {
                return true;
            }
            alike.push(index);
        }
        false
    }

    async fn first_match(
        self,
        pattern: &Value,
        have: &[Value],
        candidates: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        for candidate in candidates {
            if self.element_matches(pattern, &have[candidate]).await {
                return Some(candidate);
            }
        }
        None
    }

    /// Completes a greedy pairing to a maximum bipartite matching, by augmenting paths.
    ///
    /// With optional computed `a` and `b`, the pattern `{a = 1}` matches both `{a = 1, b = 2}` and `{a = 1, b = 3}`.
    /// If it has taken the first, the pattern `{b = 2}` finds no partner, which would be a diff that never clears.
    /// So `{a = 1}` moves on to its other match.
    async fn augment(self, pairs: &mut Pairs<'_>, searches: &Searches<'_>) {
        // For each element that we have and a search has reached, the wanted element that it was reached from.
        let mut reached_from = HashMap::new();
        for start in pairs.unpaired() {
            if !searches.by_element.contains_key(&start) {
                continue;
            }
            let mut reached = Vec::new();
            let free_end = self
                .search_path(start, pairs, searches, &mut reached_from, &mut reached)
                .await;
            // What a failed search has reached leads nowhere, so it stays marked.
            if free_end.is_none() {
                continue;
            }
            let mut next = free_end;
            while let Some(candidate) = next {
                let wanted = reached_from[&candidate];
                next = pairs.partner(wanted);
                pairs.join(wanted, candidate);
            }
            for candidate in reached {
                reached_from.remove(&candidate);
            }
        }
    }

    /// Goes from `start` to each of its matches, and on from their owners, until it finds one that is free.
    async fn search_path(
        self,
        start: usize,
        pairs: &Pairs<'_>,
        searches: &Searches<'_>,
        reached_from: &mut HashMap<usize, usize>,
        reached: &mut Vec<usize>,
    ) -> Option<usize> {
        let mut pending = vec![start];
        while let Some(wanted) = pending.pop() {
            let (pattern, place) = &searches.by_element[&wanted];
            for candidate in searches.index.tables[place.table].all(&place.fingerprint) {
                let is_new = !reached_from.contains_key(&candidate);
                if !is_new || !self.element_matches(pattern, &pairs.have[candidate]).await {
                    continue;
                }
                reached_from.insert(candidate, wanted);
                reached.push(candidate);
                match pairs.owner(candidate) {
                    Some(owner) => pending.push(owner),
                    None => return Some(candidate),
                }
            }
        }
        None
    }
}
