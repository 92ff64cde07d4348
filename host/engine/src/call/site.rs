use tfwasm_wit::{Expression, Path, Start, Step, Type, Value, ValueError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Config,
    Prior,
    Plan,
}

/// Where a walk stands: each value from the root inwards. Relative expressions resolve here in constant time,
/// and they stay within the right element of a set.
#[derive(Clone, Debug)]
pub(crate) struct Site(Vec<Frame>);

#[derive(Clone, Debug)]
struct Frame {
    step: Step,
    ty: Type,
    /// By [`Source`].
    values: [Value; 3],
}

impl Site {
    pub fn new(ty: &Type) -> Self {
        let mut site = Self(Vec::new());
        site.enter(Step::Index(0), ty, Default::default());
        site
    }

    pub fn enter(&mut self, step: Step, ty: &Type, values: [Value; 3]) {
        self.0.push(Frame {
            step,
            ty: ty.clone(),
            values,
        });
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    pub fn set_root(&mut self, source: Source, value: &Value) {
        self.0[0].values[source as usize] = value.clone();
    }

    pub fn path(&self) -> Path {
        self.path_to(self.0.len() - 1)
    }

    fn path_to(&self, frame: usize) -> Path {
        self.0[1..=frame]
            .iter()
            .map(|frame| frame.step.clone())
            .collect()
    }

    /// Matches from the object around the current value.
    pub fn beside<'a>(
        &'a self,
        source: Source,
        wanted: &'a Expression,
    ) -> Result<Vec<(Path, &'a Value)>, ValueError> {
        self.matches(source, wanted, self.0.len().max(2) - 1)
    }

    /// Matches from the current value, which is an object.
    pub fn inside<'a>(
        &'a self,
        source: Source,
        wanted: &'a Expression,
    ) -> Result<Vec<(Path, &'a Value)>, ValueError> {
        self.matches(source, wanted, self.0.len())
    }

    fn matches<'a>(
        &'a self,
        source: Source,
        wanted: &'a Expression,
        frames: usize,
    ) -> Result<Vec<(Path, &'a Value)>, ValueError> {
        let mut objects = (0..frames)
            .rev()
            .filter(|frame| matches!(self.0[*frame].ty, Type::Object(_)));
        let start = match wanted.start {
            Start::Root => Some(0),
            Start::Outwards(levels) => objects.nth(levels),
        };
        let start =
            start.ok_or_else(|| ValueError::new(format!("`{wanted}` goes out past the root")))?;
        wanted.resolve(&self.0[start].ty)?;
        Ok(wanted.matches(self.path_to(start), &self.0[start].values[source as usize]))
    }
}
