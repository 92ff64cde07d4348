//! The bookkeeping of pairing, by the indices of elements.

use foldhash::{HashMap, HashMapExt};
use std::{hash::Hash, iter::successors};
use tfwasm_wit::Value;

/// Gives each wanted element at most one partner among those that we have, and each of those at most one owner.
pub(crate) struct Pairs<'v> {
    pub(super) have: &'v [Value],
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

    /// Pairs what is equal, by position first so that duplicates stay in place.
    pub fn exact(wanted: &[Value], have: &'v [Value]) -> Self {
        let mut pairs = Self::none(wanted.len(), have);
        for (index, (wanted, have)) in wanted.iter().zip(have).enumerate() {
            if wanted == have {
                pairs.join(index, index);
            }
        }
        let mut pending = pairs.unpaired();
        pending.retain(|index| wanted[*index].is_wholly_known());
        if pending.is_empty() {
            return pairs;
        }
        let by_value = pairs
            .free()
            .into_iter()
            .map(|index| (index, &have[index]))
            .collect();
        let mut buckets = Buckets::new(have.len(), by_value);
        for index in pending {
            let partner = buckets.free(&&wanted[index], &pairs).next();
            if let Some(partner) = partner {
                pairs.join(index, partner);
            }
        }
        pairs
    }

    pub fn join(&mut self, wanted: usize, have: usize) {
        self.partners[wanted] = Some(have);
        self.owners[have] = Some(wanted);
    }

    /// Pairs each element that is left with the one at its own index, if that is left too.
    pub fn join_by_position(&mut self) {
        for index in self.unpaired() {
            if self.owners.get(index) == Some(&None) {
                self.join(index, index);
            }
        }
    }

    pub fn partner(&self, wanted: usize) -> Option<usize> {
        self.partners[wanted]
    }

    pub fn owner(&self, have: usize) -> Option<usize> {
        self.owners[have]
    }

    /// The wanted elements that have no partner.
    pub fn unpaired(&self) -> Vec<usize> {
        (0..self.partners.len())
            .filter(|index| self.partners[*index].is_none())
            .collect()
    }

    /// The elements that we have and nobody owns.
    pub fn free(&self) -> Vec<usize> {
        (0..self.owners.len())
            .filter(|index| self.owners[*index].is_none())
            .collect()
    }

    pub fn free_values(&self) -> Vec<Value> {
        self.free()
            .into_iter()
            .map(|index| self.have[index].clone())
            .collect()
    }
}

/// The indices of the elements that we have, by key. Each bucket is a chain, in the order of its elements.
pub(super) struct Buckets<K> {
    chains: HashMap<K, Chain>,
    next: Vec<Option<usize>>,
}

#[derive(Default)]
struct Chain {
    size: usize,
    first: Option<usize>,
    /// Owned elements at the front are passed once, so that a bucket of many equals is not scanned again and again.
    first_free: Option<usize>,
}

impl<K: Hash + Eq> Buckets<K> {
    pub fn new(size: usize, keyed: Vec<(usize, K)>) -> Self {
        let mut chains = HashMap::with_capacity(keyed.len());
        let mut next = vec![None; size];
        for (index, key) in keyed.into_iter().rev() {
            let chain: &mut Chain = chains.entry(key).or_default();
            next[index] = chain.first;
            chain.first = Some(index);
            chain.first_free = Some(index);
            chain.size += 1;
        }
        Self { chains, next }
    }

    pub fn size(&self, key: &K) -> usize {
        self.chains.get(key).map_or(0, |chain| chain.size)
    }

    pub fn all(&self, key: &K) -> impl Iterator<Item = usize> + use<'_, K> {
        let first = self.chains.get(key).and_then(|chain| chain.first);
        successors(first, |index| self.next[*index])
    }

    pub fn free<'a>(
        &'a mut self,
        key: &K,
        pairs: &'a Pairs,
    ) -> impl Iterator<Item = usize> + use<'a, K> {
        let is_free = |index: &usize| pairs.owners[*index].is_none();
        let next = |index: &usize| self.next[*index];
        let mut first = None;
        if let Some(chain) = self.chains.get_mut(key) {
            chain.first_free = successors(chain.first_free, next).find(is_free);
            first = chain.first_free;
        }
        successors(first, next).filter(is_free)
    }
}
