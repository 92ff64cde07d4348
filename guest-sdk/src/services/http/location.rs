use super::url;
use crate::Result;

/// Where a request goes, below the client's URL.
///
/// A string is used as written, and may also be a whole URL of the same origin. An array is a path's segments, each of
/// which is escaped: use it for IDs and names.
pub trait Location {
    fn to_path(&self) -> Result<String>;
}

impl Location for str {
    fn to_path(&self) -> Result<String> {
        Ok(self.into())
    }
}

impl Location for String {
    fn to_path(&self) -> Result<String> {
        Ok(self.clone())
    }
}

impl<T: Location + ?Sized> Location for &T {
    fn to_path(&self) -> Result<String> {
        T::to_path(self)
    }
}

impl<const N: usize> Location for [&str; N] {
    fn to_path(&self) -> Result<String> {
        Ok(url::from_segments(*self)?)
    }
}
