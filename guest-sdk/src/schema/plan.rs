use super::hooks::Answer;
use crate::{IntoPath, Maybe, Model, Nulls, Path, Result, Type, Value, model::stored};
use std::marker::PhantomData;

/// What a custom plan modifier sees and changes: one attribute, or a whole resource. Paths start there.
pub struct Plan<T = Value> {
    config: Value,
    prior: Value,
    planned: Value,
    changed: bool,
    replace: Vec<Path>,
    ty: Type,
    model: PhantomData<T>,
}

impl<T: Model> Plan<T> {
    pub(crate) fn new(values: &[Value], ty: &Type) -> Self {
        let [config, prior, planned] = [0, 1, 2].map(|index| values[index].clone());
        Self {
            config,
            prior,
            planned,
            changed: false,
            replace: Vec::new(),
            ty: ty.clone(),
            model: PhantomData,
        }
    }

    /// A plan to test a modifier with, in which `planned` is also what was configured.
    pub fn between(prior: Option<T>, planned: Maybe<T>) -> Self {
        Self::new(
            &[planned.to_value(), prior.to_value(), planned.to_value()],
            &T::ty(),
        )
    }

    pub(crate) fn into_answer(self) -> Answer {
        Answer::Modified {
            planned: self.changed.then_some(self.planned),
            replace: self.replace,
        }
    }

    pub fn config(&self) -> Result<Maybe<T>> {
        Ok(Maybe::from_value(&self.config, Nulls::Blank)?)
    }

    /// None on create.
    pub fn prior(&self) -> Result<Option<T>> {
        Ok(stored(&self.prior)?)
    }

    /// Null on destroy. While any input is unknown so is the whole; [`planned_at`](Self::planned_at) reads the rest.
    pub fn planned(&self) -> Result<Maybe<T>> {
        Ok(Maybe::from_value(&self.planned, Nulls::Blank)?)
    }

    pub fn config_at<U: Model>(&self, path: impl IntoPath) -> Result<Maybe<U>> {
        self.read(&self.config, path)
    }

    pub fn prior_at<U: Model>(&self, path: impl IntoPath) -> Result<Option<U>> {
        Ok(stored(&self.part(&self.prior, path)?)?)
    }

    pub fn planned_at<U: Model>(&self, path: impl IntoPath) -> Result<Maybe<U>> {
        self.read(&self.planned, path)
    }

    fn read<U: Model>(&self, value: &Value, path: impl IntoPath) -> Result<Maybe<U>> {
        Ok(Maybe::from_value(&self.part(value, path)?, Nulls::Blank)?)
    }

    fn part(&self, value: &Value, path: impl IntoPath) -> Result<Value> {
        let path = path.into_path();
        self.ty.at(&path)?;
        Ok(value.at(&path).clone())
    }

    /// Plans this value. Attributes that its model lacks stay as they are.
    pub fn set(&mut self, value: T) -> Result<()> {
        let new = value.to_value();
        if !matches!((&new, &self.planned), (Value::Object(_), Value::Object(_))) {
            return self.put(Path::default(), &new);
        }
        for (step, part) in new.entries() {
            self.put(Path(vec![step]), part)?;
        }
        Ok(())
    }

    pub fn set_unknown(&mut self) {
        self.planned = Value::UNKNOWN;
        self.changed = true;
    }

    /// Plans a part, building its missing parents. [`Value::UNKNOWN`] leaves it to apply.
    pub fn set_at(&mut self, path: impl IntoPath, value: impl Model) -> Result<()> {
        self.put(path.into_path(), &value.to_value())
    }

    fn put(&mut self, path: Path, value: &Value) -> Result<()> {
        self.changed = true;
        Ok(self.planned.put(&self.ty, &path, value.clone())?)
    }

    /// Replaces the resource if this value changes.
    pub fn replace(&mut self) {
        self.replace_at(Path::default());
    }

    /// Replaces the resource if this part changes.
    pub fn replace_at(&mut self, path: impl IntoPath) {
        self.replace.push(path.into_path());
    }

    /// The paths marked for replacement so far.
    pub fn replacements(&self) -> &[Path] {
        &self.replace
    }
}
