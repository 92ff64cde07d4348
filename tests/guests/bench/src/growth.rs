//! Each kind of collection, with plain elements and with three hooks on every element.

use tfwasm_sdk::prelude::*;

pub fn offer(provider: Provider) -> Provider {
    shapes::<Hooked>(shapes::<String>(provider, ""), "_hooked")
}

fn shapes<V: Model + Stored>(provider: Provider, suffix: &str) -> Provider {
    provider
        .resource::<Holder<Set<Element<V>>>>(&format!("bench_set{suffix}"))
        .resource::<Holder<Vec<Element<V>>>>(&format!("bench_list{suffix}"))
        .resource::<Holder<BTreeMap<String, Element<V>>>>(&format!("bench_map{suffix}"))
        .resource::<Holder<Set<Group<Group<Element<V>>>>>>(&format!("bench_deep{suffix}"))
}

#[derive(Model)]
struct Holder<Items> {
    name: String,
    items: Items,
}

#[derive(Model)]
struct OldHolder<Items> {
    title: String,
    items: Items,
}

#[define(upgrade(0, |old: OldHolder<Items>, _| Ok(Self { name: old.title, items: old.items })))]
impl<Items: Model + Stored> Resource for Holder<Items> {
    fn create(mut self, _: &Context) -> Result<Self> {
        self.items.store();
        Ok(self)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        self.create(cx).map(Some)
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}

#[derive(Model)]
struct Group<Item> {
    key: String,
    items: Set<Item>,
}

/// It declares no key, so the host has to find each element's partner by its contents.
#[derive(Model)]
struct Element<V> {
    key: String,
    value: V,
    #[tf(keep_state)]
    id: Computed<String>,
}

#[derive(Model)]
#[tf(validate(check(Self::check, "Not empty.")))]
#[tf(modify(|plan, _| plan.planned().map(drop), "Reads the plan."))]
#[tf(equivalent_by(|it, _| Ok(it.0.to_lowercase()), "Case is ignored."))]
struct Hooked(String);

impl Hooked {
    fn check(self, _: &Context) -> Result<()> {
        ensure!(!self.0.is_empty(), "The value is empty");
        Ok(())
    }
}

/// What the API does: it assigns IDs, and answers in its own order and case.
trait Stored {
    fn store(&mut self);
}

impl Stored for String {
    fn store(&mut self) {}
}

impl Stored for Hooked {
    fn store(&mut self) {
        self.0.make_ascii_lowercase();
    }
}

impl<V: Stored> Stored for Element<V> {
    fn store(&mut self) {
        self.id = format!("id-{}", self.key).into();
        self.value.store();
    }
}

impl<T: Stored> Stored for Group<T> {
    fn store(&mut self) {
        self.items.store();
    }
}

impl<T: Stored> Stored for Set<T> {
    fn store(&mut self) {
        self.reverse();
        self.iter_mut().for_each(T::store);
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn store(&mut self) {
        self.iter_mut().for_each(T::store);
    }
}

impl<T: Stored> Stored for BTreeMap<String, T> {
    fn store(&mut self) {
        self.values_mut().for_each(T::store);
    }
}
