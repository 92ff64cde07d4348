//! Configurations of the `load` provider.

use std::fmt;
use std::str::FromStr;

use tfwasm_tests::{Provider, Test};

#[derive(Clone, Copy)]
pub struct Workload {
    pub resources: usize,
    pub rules: usize,
    pub is_set: bool,
}

impl Workload {
    pub const fn plain(resources: usize) -> Self {
        Self {
            resources,
            rules: 0,
            is_set: true,
        }
    }

    pub fn resource_type(&self) -> &'static str {
        if self.is_set { "load_set" } else { "load_list" }
    }

    pub fn config(&self) -> String {
        // `range` stops at 1,024.
        let numbers = (0..self.rules)
            .map(|number| number.to_string())
            .collect::<Vec<_>>()
            .join(",");
        let rules = format!(
            r#"rules = [for i in [{numbers}] : {{
                 key         = "rule-${{i}}"
                 port        = 1 + i % 65535
                 protocol    = i % 2 == 0 ? "tcp" : "udp"
                 cidrs       = ["10.${{i % 256}}.0.0/16", "192.168.${{i % 256}}.0/24"]
                 description = "Rule number ${{i}}"
               }}]"#
        );
        format!(
            r#"resource "{}" "it" {{
                 count = {}
                 name  = "firewall-${{count.index}}"
                 tags  = {{ env = "test", owner = "network" }}
                 {}
               }}"#,
            self.resource_type(),
            self.resources,
            if self.rules > 0 { &rules } else { "" }
        )
    }

    /// A working directory for each provider, all with the state that the first one wrote.
    pub fn applied<const N: usize>(&self, providers: &[Provider; N]) -> [Test; N] {
        let tests = providers
            .clone()
            .map(|provider| crate::terraform(provider, &self.config()));
        tests[0].run(&["apply", "-auto-approve"]).succeeds();
        let state = tests[0].state();
        for test in &tests {
            test.edit_state(|it| *it = state.clone());
        }
        tests
    }
}

impl FromStr for Workload {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "expected RESOURCES, RESOURCESxRULES:set or RESOURCESxRULES:list";
        let number = |text: &str| text.parse().map_err(|_| FORMS);
        match text.split(['x', ':']).collect::<Vec<_>>()[..] {
            [resources] => Ok(Self::plain(number(resources)?)),
            [resources, rules, nesting @ ("set" | "list")] => Ok(Self {
                resources: number(resources)?,
                rules: number(rules)?,
                is_set: nesting == "set",
            }),
            _ => Err(FORMS),
        }
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.resources, self.rules) {
            (1, 0) => write!(f, "1 resource"),
            (resources, 0) => write!(f, "{resources} resources"),
            (resources, rules) => {
                write!(f, "{resources} {} of {rules} rules", self.resource_type())
            }
        }
    }
}
