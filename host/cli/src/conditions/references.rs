//! The places that a condition reads, such as `prior.tags["env"]`.
//!
//! CEL has no unknown values. So each such place is taken out of the expression and looked up here, where it can turn
//! out unknown without making the rest of the resource so.

use crate::console::did_you_mean;
use cel::{
    Env, IdedExpr,
    common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, operators},
};
use std::collections::HashMap;
use tfwasm_engine::{Subject, Truth};
use tfwasm_wit::{Path, Step, Value};

const ROOTS: [(&str, Root); 5] = [
    ("prior", Root::Prior),
    ("planned", Root::Planned),
    ("config", Root::Config),
    ("resource_type", Root::ResourceType),
    ("action", Root::Action),
];

/// As in `type(x) == string`.
const TYPES: [&str; 10] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "string",
    "type",
    "uint",
];

/// Each `map` can multiply the size of its list, within few iterations.
const MOST_BUILT_LISTS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    Prior,
    Planned,
    Config,
    ResourceType,
    Action,
}

#[derive(Clone)]
pub struct Reference {
    /// What stands for it in the expression.
    pub variable: String,
    pub root: Root,
    /// From the root's own name on.
    path: Path,
    need: Need,
}

/// How much of a value must be known.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Everything,
    /// Whether it is null, and its size.
    Outline,
    /// The same for a map, but a list's elements too.
    Members,
}

impl Reference {
    pub fn look_up(&self, subject: &Subject) -> Result<cel::Value, Truth> {
        let mut value = match self.root {
            Root::Prior => &subject.prior,
            Root::Planned => &subject.planned,
            Root::Config => &subject.config,
            Root::ResourceType => &subject.resource_type.into(),
            Root::Action => &subject
                .action
                .map_or(Value::UNKNOWN, |action| action.name().into()),
        };
        for (position, step) in self.path.iter().enumerate().skip(1) {
            let inner = match (value.concrete(), step) {
                (Value::Unknown(_), _) => break,
                (Value::Object(object), Step::Attribute(name) | Step::Key(name)) => {
                    object.get(name)
                }
                (Value::Map(map), Step::Attribute(name) | Step::Key(name)) => map.get(name),
                (Value::List(elements), Step::Index(index)) => elements.get(*index),
                (Value::Set(only), Step::Index(0)) if only.len() == 1 => only.first(),
                _ => None,
            };
            value = inner.ok_or_else(|| self.missing(position, value))?;
        }
        let is_keyed = matches!(value.concrete(), Value::Map(_) | Value::Object(_));
        let is_list = matches!(value.concrete(), Value::List(_));
        let converted = match self.need {
            Need::Outline if is_keyed || is_list => {
                to_cel(&value.with_parts(value.parts().map(|_| Value::Null)))
            }
            Need::Members if is_keyed => {
                to_cel(&value.with_parts(value.parts().map(|_| Value::Null)))
            }
            _ => to_cel(value),
        };
        converted.ok_or_else(|| Truth::Unknown(self.path.to_string()))
    }

    fn missing(&self, position: usize, parent: &Value) -> Truth {
        Truth::Failed(if parent.is_null() {
            format!("{} is null", Path(self.path[..position].to_vec()))
        } else {
            format!("there is no {}", Path(self.path[..=position].to_vec()))
        })
    }
}

/// None if any of it is unknown.
fn to_cel(value: &Value) -> Option<cel::Value> {
    Some(match value.concrete() {
        Value::Unknown(_) | Value::Dynamic(_) => return None,
        Value::Null => cel::Value::Null,
        Value::Bool(flag) => cel::Value::Bool(*flag),
        Value::Number(number) => number
            .as_i64()
            .map_or(cel::Value::Float(number.to_f64()), cel::Value::Int),
        Value::String(text) => text.as_str().into(),
        Value::List(_) | Value::Set(_) => value
            .parts()
            .map(to_cel)
            .collect::<Option<Vec<_>>>()?
            .into(),
        Value::Map(_) | Value::Object(_) => {
            let entry = |(step, part): (Step, _)| Some((step.name()?.to_string(), to_cel(part)?));
            value
                .entries()
                .map(entry)
                .collect::<Option<HashMap<_, _>>>()?
                .into()
        }
    })
}

/// Puts a variable in the place of each reference, and checks every name.
pub fn extract(expression: &mut IdedExpr, environment: &Env) -> Result<Vec<Reference>, String> {
    let mut walk = Walk {
        environment,
        references: Vec::new(),
        locals: Vec::new(),
        built_lists: 0,
    };
    walk.visit(expression, Need::Everything)?;
    if walk.built_lists > MOST_BUILT_LISTS {
        return Err(format!(
            "a condition may use `map` and `filter` at most {MOST_BUILT_LISTS} times"
        ));
    }
    Ok(walk.references)
}

struct Walk<'a> {
    environment: &'a Env,
    references: Vec<Reference>,
    /// The variables of the macros around the current place.
    locals: Vec<String>,
    built_lists: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: &mut IdedExpr, need: Need) -> Result<(), String> {
        if let Some((root, path)) = self.reference_in(&node.expr) {
            let variable = format!("@reference{}", self.references.len());
            node.expr = Expr::Ident(variable.clone());
            self.references.push(Reference {
                variable,
                root,
                path,
                need,
            });
            return Ok(());
        }
        match &mut node.expr {
            Expr::Ident(name) => self.check_variable(name),
            Expr::Select(select) => {
                let need = if select.test {
                    Need::Outline
                } else {
                    Need::Everything
                };
                self.visit(&mut select.operand, need)
            }
            Expr::Call(call) => self.visit_call(call),
            Expr::List(list) => self.visit_all(&mut list.elements),
            Expr::Map(map) => map
                .entries
                .iter_mut()
                .try_for_each(|entry| match &mut entry.expr {
                    EntryExpr::MapEntry(entry) => {
                        self.visit_all([&mut entry.key, &mut entry.value])
                    }
                    EntryExpr::StructField(field) => self.visit_all([&mut field.value]),
                }),
            Expr::Comprehension(it) => {
                self.built_lists += usize::from(matches!(it.accu_init.expr, Expr::List(_)));
                self.visit_all([&mut it.iter_range, &mut it.accu_init])?;
                let outer = self.locals.len();
                self.locals
                    .extend([it.iter_var.clone(), it.accu_var.clone()]);
                self.locals.extend(it.iter_var2.clone());
                self.visit_all([&mut it.loop_cond, &mut it.loop_step, &mut it.result])?;
                self.locals.truncate(outer);
                Ok(())
            }
            Expr::Struct(_) => Err("a condition has no message types".into()),
            Expr::Literal(_) | Expr::Unspecified => Ok(()),
        }
    }

    fn visit_all<'e>(
        &mut self,
        nodes: impl IntoIterator<Item = &'e mut IdedExpr>,
    ) -> Result<(), String> {
        nodes
            .into_iter()
            .try_for_each(|node| self.visit(node, Need::Everything))
    }

    fn visit_call(&mut self, call: &mut CallExpr) -> Result<(), String> {
        self.check_function(call)?;
        let has_null = call
            .args
            .iter()
            .any(|it| it.expr == Expr::Literal(LiteralValue::Null));
        let operands = call.target.as_deref_mut().into_iter().chain(&mut call.args);
        for (position, operand) in operands.enumerate() {
            let need = match call.func_name.as_str() {
                operators::EQUALS | operators::NOT_EQUALS if has_null => Need::Outline,
                "size" => Need::Outline,
                operators::IN if position == 1 => Need::Members,
                _ => Need::Everything,
            };
            self.visit(operand, need)?;
        }
        Ok(())
    }

    fn check_function(&self, call: &CallExpr) -> Result<(), String> {
        let name = &call.func_name;
        if name == "matches" {
            if let Some(Expr::Literal(LiteralValue::String(pattern))) =
                call.args.last().map(|it| &it.expr)
            {
                super::regex(pattern).map_err(|error| error.to_string())?;
            }
            return Ok(());
        }
        let is_operator = !name.starts_with(char::is_alphabetic);
        if is_operator || self.environment.function(name).is_some() {
            return Ok(());
        }
        Err(format!("a condition has no function `{name}`"))
    }

    fn check_variable(&self, name: &String) -> Result<(), String> {
        if self.locals.contains(name) || TYPES.contains(&name.as_str()) {
            return Ok(());
        }
        let known = ROOTS.map(|(name, _)| name);
        let remedy = did_you_mean(name, known).unwrap_or(format!("it has {}", known.join(", ")));
        Err(format!("a condition has no variable `{name}`; {remedy}"))
    }

    /// A root, and any fixed steps from it.
    fn reference_in(&self, expression: &Expr) -> Option<(Root, Path)> {
        let (operand, step) = match expression {
            Expr::Ident(name) if !self.locals.contains(name) => {
                let (_, root) = ROOTS.into_iter().find(|(known, _)| known == name)?;
                return Some((root, name.as_str().into()));
            }
            Expr::Select(select) if !select.test => (
                &*select.operand,
                Step::Attribute(select.field.as_str().into()),
            ),
            Expr::Call(call) if call.func_name == operators::INDEX => match &call.args[..] {
                [operand, index] => (operand, fixed_step(&index.expr)?),
                _ => return None,
            },
            _ => return None,
        };
        let (root, path) = self.reference_in(&operand.expr)?;
        Some((root, path.join([step])))
    }
}

fn fixed_step(index: &Expr) -> Option<Step> {
    match index {
        Expr::Literal(LiteralValue::String(key)) => Some(Step::Key(key.inner().into())),
        Expr::Literal(LiteralValue::Int(index)) => {
            Some(Step::Index((*index.inner()).try_into().ok()?))
        }
        _ => None,
    }
}
