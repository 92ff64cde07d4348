//! What the client demands of a plan, checked here first so that the error can name the cause.

use super::have_same_steps;
use crate::schema::{Flags, Schema};
use tfwasm_wit::{Value, ValueError};

/// The first place where `planned` is not a plan that the client accepts for `config`.
pub fn check_plan(
    schema: &Schema,
    config: &Value,
    prior: &Value,
    planned: &Value,
) -> Result<(), ValueError> {
    let is_left_to_the_provider =
        schema.is_read_only() || (config.is_null() && schema.is_computed());
    if is_left_to_the_provider {
        return Ok(());
    }
    if schema.write_only {
        return demand(
            planned.is_null(),
            "a write-only value must be planned as null",
        );
    }
    if planned == config && !schema.has_below(Flags::WRITE_ONLY) {
        return Ok(());
    }
    if config.is_null() {
        return demand(
            planned.is_null(),
            "it is not configured, so it must stay null unless it is computed",
        );
    }
    // This is the one way to hide a change. It is not open to blocks, nor to single elements.
    let may_keep_prior = schema.is_attribute && !schema.is_block() && !prior.is_null();
    if may_keep_prior && planned == prior {
        return Ok(());
    }
    if config.is_unknown() && planned.is_unknown() {
        return Ok(());
    }

    let has_parts_to_check = schema.is_nested && config.is_present() && planned.is_present();
    demand(
        has_parts_to_check,
        "it is configured, so it must be planned as written or keep its prior value",
    )?;
    if schema.is_set() {
        return check_set(schema, config, planned);
    }
    demand(
        have_same_steps(config, planned),
        "it must have exactly the elements that are configured",
    )?;
    for ((schema, (step, config)), planned) in schema
        .each_part()
        .zip(config.entries())
        .zip(planned.parts())
    {
        check_plan(schema, config, prior.step(&step), planned)
            .map_err(|error| error.under(step))?;
    }
    Ok(())
}

/// The client only counts a set's elements, and not even that for blocks.
fn check_set(schema: &Schema, config: &Value, planned: &Value) -> Result<(), ValueError> {
    if schema.is_block() || !config.is_wholly_known() {
        return Ok(());
    }
    let has_too_few = planned.size() < config.size();
    // Elements with unknowns may yet turn out equal.
    let has_too_many = planned.size() > config.size() && planned.is_wholly_known();
    demand(
        !has_too_few && !has_too_many,
        "it must have as many distinct elements as are configured",
    )
}

fn demand(is_met: bool, rule: &str) -> Result<(), ValueError> {
    if is_met {
        Ok(())
    } else {
        Err(ValueError::new(rule))
    }
}
