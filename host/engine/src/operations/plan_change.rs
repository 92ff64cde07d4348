//! Plans a create, update or destroy, and lets third-party modifiers review it.

use super::{Stored, stored};
use crate::{
    guest::{Private, Session},
    modifiers::{Action, ModifierStage, Values},
    plan::{self, Planned},
};
use tfwasm_wit::{Path, Value};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub planned: Stored,
    pub replace: Vec<Path>,
}

/// The client's proposal is not used: it pairs elements by position, and loses them when a field is edited.
pub async fn plan_change(
    session: &Session,
    modifiers: &mut ModifierStage<'_>,
    prior: Stored,
    config: &Value,
    saved: &Private,
) -> Plan {
    let diagnostics = session.diagnostics();
    stored::resume(session, &prior);
    let request = session.root(config, &prior.state, &Value::Null);
    let mut planned = Planned::default();
    if config.is_null() {
        diagnostics.or_report(plan::run_destroy_hooks(session, &request).await);
    } else {
        planned = plan::plan(session, &request, &saved.marks.partly_unknown, modifiers).await;
    }
    if !diagnostics.has_failed() {
        let values = Values {
            config,
            prior: &prior.state,
            planned: &planned.state,
        };
        let action = Action::of(&prior.state, &planned.state, !planned.replace.is_empty());
        diagnostics.report_all(modifiers.review(values, action).await);
    }

    let mut private = std::mem::take(&mut session.call.object().private);
    private.marks.state_only = planned.is_state_only;
    private.marks.partly_unknown = planned.partly_unknown;
    Plan {
        planned: Stored {
            state: planned.state,
            private,
            identity: prior.identity,
        },
        replace: planned.replace,
    }
}
