//! The calls of a state store. The guest sees each state whole.

use super::Answer;
use crate::{
    guest::{Exports, Session},
    report::Message,
    schema::Cursor,
};
use tfwasm_wit::Value;

/// A configured state store, for one call.
pub struct StateStore {
    pub(super) session: Session,
    pub(super) config: Value,
}

impl StateStore {
    async fn exports(&self) -> Result<Exports<'_>, Message> {
        self.session
            .exports(&Cursor::bare(self.session.schema()))
            .await
    }

    pub async fn states(self) -> Answer<Vec<String>> {
        let outcome = async { Ok(self.exports().await?.states(&self.config).await?) }.await;
        Answer::of_outcome(self.session, outcome)
    }

    /// Empty if there is no such state.
    pub async fn read(self, state: &str) -> Answer<Vec<u8>> {
        let outcome = async {
            Ok(self
                .exports()
                .await?
                .read_state(&self.config, state)
                .await?)
        }
        .await;
        Answer::of_outcome(self.session, outcome)
    }

    pub async fn write(self, state: &str, contents: &[u8]) -> Answer<()> {
        let outcome = async {
            Ok(self
                .exports()
                .await?
                .write_state(&self.config, state, contents)
                .await?)
        }
        .await;
        Answer::of_outcome(self.session, outcome)
    }

    pub async fn delete(self, state: &str) -> Answer<()> {
        let outcome = async {
            Ok(self
                .exports()
                .await?
                .delete_state(&self.config, state)
                .await?)
        }
        .await;
        Answer::of_outcome(self.session, outcome)
    }

    /// Gives the lock's ID.
    pub async fn lock(self, state: &str, operation: &str) -> Answer<String> {
        let outcome = async {
            Ok(self
                .exports()
                .await?
                .lock_state(&self.config, state, operation)
                .await?)
        }
        .await;
        Answer::of_outcome(self.session, outcome)
    }

    pub async fn unlock(self, state: &str, id: &str) -> Answer<()> {
        let outcome = async {
            Ok(self
                .exports()
                .await?
                .unlock_state(&self.config, state, id)
                .await?)
        }
        .await;
        Answer::of_outcome(self.session, outcome)
    }
}
