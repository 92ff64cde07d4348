use crate::{
    Entity,
    rules::{describe::requirement, passes, regex},
    schema::{Tree, tree::*},
};
use std::sync::Arc;
use tfwasm_wit::{
    Expression, Path, Refinements, Start, Step, Type, Value, limits,
    schema::{AttributeModifier, DefaultValue, Equality, Kind, Presence, Syntax, Validator},
};

pub(super) fn is_name(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    !name.is_empty() && name.bytes().all(allowed) && !name.starts_with(|c: char| c.is_ascii_digit())
}

pub(super) struct Checker<'e> {
    entity: &'e Arc<Entity>,
    path: Path,
    around: Vec<&'e Tree>,
    found: Vec<String>,
}

impl<'e> Checker<'e> {
    pub fn problems(entity: &'e Arc<Entity>) -> Vec<String> {
        let mut checker = Self {
            entity,
            path: Path::default(),
            around: Vec::new(),
            found: Vec::new(),
        };
        checker.check(&entity.tree);
        checker.found
    }

    fn check(&mut self, tree: &'e Tree) {
        if self.around.len() > limits::DEPTH {
            return self.report(&format!("it nests deeper than {} levels", limits::DEPTH));
        }
        self.check_form(tree);
        self.check_rules(tree);
        self.check_default(tree);
        tree.validators
            .iter()
            .for_each(|validator| self.check_validator(tree, &tree.ty, validator));
        self.around.push(tree);
        for (index, part) in tree.parts.iter().enumerate() {
            self.path.0.push(match &tree.ty {
                Type::Object(object) => Step::Attribute(object.names[index].clone()),
                Type::Tuple(_) => Step::Index(index),
                _ => Step::Element(Value::Null),
            });
            self.check(part);
            self.path.0.pop();
        }
        self.around.pop();
    }

    fn report(&mut self, problem: &str) {
        self.found.push(if self.path.is_empty() {
            problem.into()
        } else {
            format!("{}: {problem}", self.path)
        });
    }

    fn forbid<const N: usize>(&mut self, faults: [(bool, &str); N]) {
        faults
            .into_iter()
            .filter(|(found, _)| *found)
            .for_each(|(_, problem)| self.report(problem));
    }

    /// What the client demands of a schema.
    fn check_form(&mut self, tree: &Tree) {
        let kind = self.entity.kind;
        let within = |test: fn(&Tree) -> bool| self.around.iter().any(|outer| test(outer));
        let in_plain_value = self.around.last().is_some_and(|parent| !parent.is_nested);
        let name = self.path.last().and_then(Step::name);
        let of_objects = tree.is_object() || tree.is_collection() && tree.parts[0].is_object();
        let flagged =
            tree.is_computed() || tree.sensitive || tree.write_only || tree.syntax != Syntax::Value;
        let counted = matches!(tree.ty, Type::List(_) | Type::Set(_)) && tree.is_block();
        let single = tree.syntax == Syntax::Block
            && tree.is_object()
            && (tree.min_items, tree.max_items) == (1, 1);
        let has_results = matches!(kind, Kind::Resource | Kind::DataSource | Kind::Ephemeral);
        let plain_dynamic = !tree.is_nested && tree.is_collection() && kind != Kind::Function;
        self.forbid([
            (!in_plain_value && name.is_some_and(|name| !is_name(name)), "a name must match [a-z_][a-z0-9_]*"),
            (
                tree.syntax != Syntax::Value && !of_objects,
                "only an object or a collection of objects can be nested or a block",
            ),
            (tree.syntax == Syntax::Group && !tree.is_object(), "a group block must be one object"),
            (
                flagged && (in_plain_value || !tree.is_attribute),
                "only an attribute outside a plain value can be computed, sensitive, write-only, nested or a block",
            ),
            (
                tree.is_block() && within(|outer| outer.syntax == Syntax::Nested),
                "a block cannot lie in a nested attribute",
            ),
            (
                tree.is_block() && (tree.sensitive || tree.write_only),
                "a block cannot be sensitive or write-only; mark its attributes",
            ),
            (tree.min_items + tree.max_items > 0 && !counted && !single, "only a list or set block has item limits"),
            (tree.max_items > 0 && tree.min_items > tree.max_items, "its least number of items is above its greatest"),
            (tree.is_set() && tree.is_nested && tree.ty.contains_dynamic(), "a nested set cannot hold a dynamic value"),
            (
                plain_dynamic && tree.parts[0].ty.contains_dynamic() && tree.parts[0].ty != Type::Dynamic,
                "a dynamic value inside a collection of objects needs a nested attribute or a block",
            ),
            (tree.is_computed() && !has_results, "nothing can be computed here"),
            (
                tree.is(COMPUTED_BLOCK) && (tree.syntax == Syntax::Group || tree.min_items > 0),
                "a computed block can be neither a group nor required",
            ),
            (
                tree.is_attribute && !in_plain_value && !tree.is_computed() && within(|outer| outer.is(COMPUTED_BLOCK)),
                "everything in a computed block must be computed",
            ),
            (
                tree.write_only && tree.presence != Presence::Computed && !matches!(kind, Kind::Resource | Kind::Action),
                "only a resource or an action has write-only attributes",
            ),
            (
                tree.write_only && tree.presence != Presence::Computed && (tree.is_computed() || within(|outer| outer.is_computed())),
                "a write-only attribute cannot be computed, nor lie in one that is",
            ),
            (
                tree.write_only && tree.presence != Presence::Computed && (tree.is_set() || within(Tree::is_set)),
                "a write-only attribute cannot be a set, nor lie in one",
            ),
            (
                tree.is_attribute && !in_plain_value && !tree.write_only && within(|outer| outer.write_only),
                "everything in a write-only attribute must be write-only",
            ),
            (kind == Kind::ProviderMeta && tree.is_block(), "provider_meta cannot have blocks"),
        ]);
    }

    /// What our own rules need to work.
    fn check_rules(&mut self, tree: &Tree) {
        let (kind, parent) = (self.entity.kind, self.around.last().copied());
        let in_plain_value = parent.is_some_and(|parent| !parent.is_nested);
        let plans = tree.is(MODIFIER | GUESSED);
        let keeps = tree.modifiers.iter().any(|modifier| {
            matches!(
                modifier,
                AttributeModifier::KeepState
                    | AttributeModifier::KeepNonNullState
                    | AttributeModifier::KeepStateUnless(_)
            )
        });
        let equality_fits = match &tree.equality {
            Some(Equality::Format(_)) => tree.ty == Type::String,
            Some(Equality::Float32 | Equality::Float64) => tree.ty == Type::Number,
            Some(Equality::Unordered) => matches!(tree.ty, Type::List(_)),
            Some(Equality::Hook { .. }) | None => true,
        };
        let Refinements {
            prefix,
            lower,
            upper,
            min_size,
            max_size,
            ..
        } = &tree.refinements;
        let refinements_fit = (prefix.is_none() || tree.ty == Type::String)
            && (lower.is_none() && upper.is_none() || tree.ty == Type::Number)
            && (min_size.is_none() && max_size.is_none() || tree.is_collection())
            && min_size.zip(*max_size).is_none_or(|(min, max)| min <= max)
            && lower
                .as_ref()
                .zip(upper.as_ref())
                .is_none_or(|(lower, upper)| lower.limit < upper.limit);
        let extras_fit = tree.extras.as_ref().is_none_or(|name| {
            let sibling = parent.and_then(|parent| parent.attribute(name));
            let receives = name.is_empty()
                || sibling.is_some_and(|it| it.ty == tree.ty && it.presence == Presence::Computed);
            receives
                && self.around.len() == 1
                && tree.is_set()
                && tree.parts[0].has_keys()
                && kind == Kind::Resource
        });
        self.forbid([
            (plans && kind != Kind::Resource, "only a resource has plan modifiers"),
            (
                (plans || tree.is(DEFAULT | STATE_ONLY)) && in_plain_value,
                "a default or modifier cannot lie in a plain value; make its parent nested",
            ),
            (keeps && !tree.is_computed(), "only a computed attribute can keep its state"),
            (
                tree.write_only && tree.is(REPLACE | DEFAULT | GUESSED),
                "a write-only value is never stored, so it can neither replace nor have a default",
            ),
            (
                tree.state_only && (tree.holds(REPLACE) || tree.holds(VOLATILE)),
                "a state-only setting can neither replace nor be left to the guest",
            ),
            (!equality_fits, "its equality rule does not suit its type"),
            (!refinements_fit, "its refinements contradict each other or its type"),
            (
                !extras_fit,
                "`extras` needs a resource's top-level set with a key, and a computed sibling of the same type",
            ),
        ]);
        for modifier in &tree.modifiers {
            let AttributeModifier::KeepStateUnless(inputs) = modifier else {
                continue;
            };
            for input in inputs {
                if !self
                    .around
                    .iter()
                    .any(|outer| outer.attribute(input).is_some())
                {
                    self.report(&format!(
                        "it depends on {input}, but no object around it has that attribute"
                    ));
                }
            }
        }
    }

    fn check_default(&mut self, tree: &Tree) {
        let Some(default) = &tree.default else { return };
        let has_results = matches!(
            self.entity.kind,
            Kind::Resource | Kind::DataSource | Kind::Ephemeral
        );
        let is_primitive = matches!(tree.ty, Type::Bool | Type::Number | Type::String);
        let needs_input = tree
            .parts
            .iter()
            .any(|part| part.presence == Presence::Required);
        self.forbid([
            (
                !tree.is_attribute || tree.is_block(),
                "only an attribute can have a default",
            ),
            (
                tree.presence == Presence::Required,
                "a required attribute cannot have a default",
            ),
            (
                has_results && tree.presence == Presence::Optional,
                "an attribute with a default must be computed too",
            ),
            (
                matches!(default, DefaultValue::Environment { .. }) && !is_primitive,
                "only a string, number or bool can default from the environment",
            ),
            (
                *default == DefaultValue::Children
                    && (!tree.is_object() || !tree.is_nested || needs_input),
                "only a nested object with no required attribute can default from its children",
            ),
        ]);
        let (DefaultValue::Static(literal)
        | DefaultValue::Environment {
            fallback: Some(literal),
            ..
        }) = default
        else {
            return;
        };
        match literal.convert(&tree.ty) {
            Err(error) => self.report(&format!("its default does not fit its type: {error}")),
            Ok(value) if value.is_present() => {
                let failed = tree
                    .validators
                    .iter()
                    .find(|validator| !passes(validator, tree, &value));
                failed.inspect(|validator| {
                    self.report(&format!("its default {}", requirement(validator)))
                });
            }
            Ok(_) => {}
        }
    }

    fn check_validator(&mut self, tree: &Tree, ty: &Type, validator: &Validator) {
        use Validator::*;
        let is = |wanted: Type| *ty == wanted || *ty == Type::Dynamic;
        let is_collection = matches!(
            ty,
            Type::List(_) | Type::Set(_) | Type::Map(_) | Type::Dynamic
        );
        let ordered = |range: &tfwasm_wit::schema::Range| {
            range
                .min
                .as_ref()
                .zip(range.max.as_ref())
                .is_none_or(|(a, b)| a <= b)
        };
        let all_fit =
            |literals: &[Value], ty| literals.iter().all(|literal| literal.convert(ty).is_ok());
        let fits = match validator {
            Length(range) | ByteLength(range) => is(Type::String) && ordered(range),
            Matches { pattern, .. } => {
                regex(pattern)
                    .inspect_err(|error| self.report(&format!("its pattern is not valid: {error}")))
                    .ok();
                is(Type::String)
            }
            Format(_) | Variants(_) | OneOfIgnoringCase(_) | NoneOfIgnoringCase(_) => {
                is(Type::String)
            }
            OneOf(literals) | NoneOf(literals) => all_fit(literals, ty),
            Range(range) => is(Type::Number) && ordered(range),
            Integer { .. } | Float { .. } => is(Type::Number),
            Compare { of, .. } => {
                self.resolve(of, None)
                    .iter()
                    .all(|term| *term == Type::Number)
                    && is(Type::Number)
            }
            Size(range) => is_collection && ordered(range),
            NoNullValues | UniqueValues => is_collection,
            Keys(inner) => {
                inner
                    .iter()
                    .for_each(|validator| self.check_validator(tree, &Type::String, validator));
                matches!(ty, Type::Map(_))
            }
            AlsoRequires(others)
            | ConflictsWith(others)
            | AtLeastOneOf(others)
            | ExactlyOneOf(others) => {
                self.resolve(others, None);
                tree.is_attribute
            }
            RequiredWhen { attribute, values } | ForbiddenWhen { attribute, values } => self
                .resolve(std::slice::from_ref(attribute), None)
                .iter()
                .all(|other| all_fit(values, other)),
            PreferWriteOnly(other) => {
                self.resolve(std::slice::from_ref(other), None);
                self.entity.kind == Kind::Resource
            }
            Group { of, .. } => {
                self.resolve(of, Some(tree));
                tree.is_object()
            }
            All(inner) | Any(inner) | AnyWithAllWarnings(inner) => {
                inner
                    .iter()
                    .for_each(|validator| self.check_validator(tree, ty, validator));
                !inner
                    .iter()
                    .any(|validator| matches!(validator, PlanHook(_)))
            }
            PlanHook(_) => matches!(self.entity.kind, Kind::Resource | Kind::Action),
            NotNull | Hook(_) | ValueHook(_) => true,
        };
        if !fits {
            self.report(&format!(
                "the rule that it {} cannot apply to this {ty}",
                requirement(validator)
            ));
        }
    }

    /// The types that expressions match, from `inside` or else from the object around. Reports those that match none.
    fn resolve(&mut self, expressions: &[Expression], inside: Option<&Tree>) -> Vec<Type> {
        let resolved: Vec<_> = (expressions.iter())
            .map(|expression| {
                let mut objects = self
                    .around
                    .iter()
                    .copied()
                    .chain(inside)
                    .rev()
                    .filter(|tree| tree.is_object());
                let start = match expression.start {
                    Start::Outwards(levels) if levels > 0 || !self.around.is_empty() => {
                        objects.nth(levels)
                    }
                    _ => Some(&self.entity.tree),
                };
                let start =
                    start.ok_or_else(|| format!("`{expression}` goes out past the root"))?;
                expression
                    .resolve(&start.ty)
                    .cloned()
                    .map_err(|error| error.message)
            })
            .collect();
        resolved
            .into_iter()
            .filter_map(|ty| ty.inspect_err(|problem| self.report(problem)).ok())
            .collect()
    }
}
