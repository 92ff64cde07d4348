//! Values that the operations of one provider configuration share, such as a login token. They are never stored.

use super::{Lock, host, lock, milliseconds};
use crate::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::time::Duration;

pub fn get<T: DeserializeOwned>(key: &str) -> Result<Option<T>> {
    Ok(host::cached(key)
        .map(|json| serde_json::from_slice(&json))
        .transpose()?)
}

pub fn set(key: &str, value: &(impl Serialize + ?Sized), lifetime: Duration) -> Result<()> {
    host::cache(key, &serde_json::to_vec(value)?, milliseconds(lifetime));
    Ok(())
}

pub fn remove(key: &str) {
    host::cache(key, &[], 0);
}

/// However many operations ask at once, only one runs `make`.
pub fn get_or_insert<T: Serialize + DeserializeOwned>(
    key: &str,
    lifetime: Duration,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    get_or_insert_expiring(key, || Ok((make()?, lifetime)))
}

/// [`get_or_insert`], for a value that comes with its lifetime.
pub fn get_or_insert_expiring<T: Serialize + DeserializeOwned>(
    key: &str,
    make: impl FnOnce() -> Result<(T, Duration)>,
) -> Result<T> {
    if let Some(value) = get(key)? {
        return Ok(value);
    }
    let _making = lock_entry(key)?;
    if let Some(value) = get(key)? {
        return Ok(value);
    }
    let (value, lifetime) = make()?;
    set(key, &value, lifetime)?;
    Ok(value)
}

/// Removes a value that the API has rejected, unless another operation has replaced it already.
pub fn reject<T: DeserializeOwned + PartialEq>(key: &str, stale: &T) -> Result<()> {
    let _checking = lock_entry(key)?;
    if get::<T>(key)?.as_ref() == Some(stale) {
        remove(key);
    }
    Ok(())
}

fn lock_entry(key: &str) -> Result<Lock> {
    lock(format!(".cache {key}"))
}

#[cfg(test)]
mod tests {
    use super::{super::sleep, *};

    #[test]
    fn a_value_is_made_again_only_when_it_expired_or_was_rejected() -> Result<()> {
        let minute = Duration::from_secs(60);
        let mut logins = 1..;
        let mut token = || get_or_insert("token", minute, || Ok(logins.next()));
        assert_eq!([token()?, token()?], [Some(1), Some(1)]);
        sleep(minute)?;
        assert_eq!(token()?, Some(2));
        reject("token", &1)?;
        assert_eq!(token()?, Some(2));
        reject("token", &2)?;
        assert_eq!(token()?, Some(3));
        Ok(())
    }
}
