//! The functions of an earlier build, so that only those which an edit has changed are compiled again.

use bytes::{Buf, BufMut, Bytes};
use std::{borrow::Cow, collections::HashMap, fmt, sync::Mutex};
use wasmtime::CacheStore;

/// Native code by Cranelift's hash of a function. As bytes, it is a checksum and then each key and value, with its
/// length before it.
#[derive(Default)]
pub struct FunctionCache {
    earlier: HashMap<Bytes, Bytes>,
    /// What this build has used, which is all that the next one gets.
    current: Mutex<HashMap<Bytes, Bytes>>,
}

impl FunctionCache {
    /// Damaged bytes give an empty cache. Like precompiled code, they must come from a private folder.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self {
            earlier: parse(bytes.into()).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// None if the earlier bytes hold nearly all of it, and so are not worth replacing.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let current = crate::lock(&self.current);
        let size = |is_new: bool| -> usize {
            let entries = current
                .iter()
                .filter(|(key, _)| self.earlier.contains_key(*key) != is_new);
            entries.map(|(_, code)| code.len()).sum()
        };
        if size(true) < size(false) / 100 {
            return None;
        }
        let mut bytes = vec![0; size_of::<u32>()];
        for part in current.iter().flat_map(|(key, code)| [key, code]) {
            bytes.put_u32(part.len() as u32);
            bytes.put_slice(part);
        }
        let (mut checksum, entries) = bytes.split_at_mut(size_of::<u32>());
        checksum.put_u32(crc32fast::hash(entries));
        Some(bytes)
    }
}

fn parse(mut bytes: Bytes) -> Option<HashMap<Bytes, Bytes>> {
    if bytes.try_get_u32().ok()? != crc32fast::hash(&bytes) {
        return None;
    }
    let mut entries = HashMap::new();
    while !bytes.is_empty() {
        entries.insert(take_part(&mut bytes)?, take_part(&mut bytes)?);
    }
    Some(entries)
}

fn take_part(bytes: &mut Bytes) -> Option<Bytes> {
    let length = bytes.try_get_u32().ok()? as usize;
    (length <= bytes.len()).then(|| bytes.split_to(length))
}

impl CacheStore for FunctionCache {
    fn get(&self, key: &[u8]) -> Option<Cow<'_, [u8]>> {
        let (key, code) = self.earlier.get_key_value(key)?;
        crate::lock(&self.current).insert(key.clone(), code.clone());
        Some(Cow::Borrowed(code))
    }

    fn insert(&self, key: &[u8], code: Vec<u8>) -> bool {
        crate::lock(&self.current).insert(Bytes::copy_from_slice(key), code.into());
        true
    }
}

impl fmt::Debug for FunctionCache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} earlier functions", self.earlier.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_build_used_comes_back_unless_it_is_damaged() {
        let first = FunctionCache::default();
        first.insert(b"key", b"code".into());
        let mut bytes = first.to_bytes().unwrap();

        let second = FunctionCache::from_bytes(bytes.clone());
        assert_eq!(second.get(b"key").as_deref(), Some(&b"code"[..]));

        *bytes.last_mut().unwrap() ^= 1;
        assert_eq!(FunctionCache::from_bytes(bytes).get(b"key"), None);
    }
}
