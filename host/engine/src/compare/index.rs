//! Where to look for the elements that match a pattern.

use super::{Comparer, coverage::Coverage, pairs::Buckets};
use foldhash::HashMap;
use tfwasm_wit::Value;

/// The free elements, hashed once for each coverage that has been asked for.
pub(super) struct Index<'a> {
    comparer: Comparer<'a>,
    have: &'a [Value],
    free: Vec<usize>,
    numbers: HashMap<Coverage, usize>,
    pub tables: Vec<Buckets<u64>>,
}

/// One bucket of one table.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub table: usize,
    pub fingerprint: u64,
}

impl<'a> Index<'a> {
    pub fn new(comparer: Comparer<'a>, have: &'a [Value], free: Vec<usize>) -> Self {
        Self {
            comparer,
            have,
            free,
            numbers: HashMap::default(),
            tables: Vec::new(),
        }
    }

    /// The bucket of the elements that agree with the pattern in all that it covers.
    pub async fn exact_place(&mut self, pattern: &Value, coverage: &Coverage) -> Place {
        Place {
            table: self.table(coverage).await,
            fingerprint: self.comparer.element_fingerprint(pattern, coverage).await,
        }
    }

    /// For each pattern, the smallest bucket of the elements that agree with it in one value. Ten optional attributes
    /// make a thousand coverages, but need only ten such tables. None if an exact table would be less work.
    pub async fn rough_places(
        &mut self,
        patterns: &[(usize, Value)],
        coverage: &Coverage,
    ) -> Option<Vec<Place>> {
        let pieces = coverage.pieces();
        let mut places = Vec::with_capacity(patterns.len());
        let mut comparisons = 0;
        for (_, pattern) in patterns {
            let mut best: Option<(usize, Place)> = None;
            for piece in &pieces {
                let place = self.exact_place(pattern, piece).await;
                let size = self.tables[place.table].size(&place.fingerprint);
                if best.is_none_or(|(smallest, _)| size < smallest) {
                    best = Some((size, place));
                }
            }
            let (size, place) = best?;
            comparisons += size;
            if comparisons > self.free.len() {
                return None;
            }
            places.push(place);
        }
        Some(places)
    }

    async fn table(&mut self, coverage: &Coverage) -> usize {
        if let Some(&number) = self.numbers.get(coverage) {
            return number;
        }
        let mut keyed = Vec::with_capacity(self.free.len());
        for &index in &self.free {
            keyed.push((
                index,
                self.comparer
                    .element_fingerprint(&self.have[index], coverage)
                    .await,
            ));
        }
        self.numbers.insert(coverage.clone(), self.tables.len());
        self.tables.push(Buckets::new(self.have.len(), keyed));
        self.tables.len() - 1
    }
}
