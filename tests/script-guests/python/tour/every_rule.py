from tfwasm import Computed, Model, Resource, attribute, hooks, rules


class Inner(Model):
    size: int = 1


class EveryRule(Resource, rules=[rules.group("at_most_one", "plain", "other")]):
    plain: str | None = attribute(
        rules.length(1),
        rules.byte_length(max=9),
        rules.matches("^a"),
        rules.one_of("a"),
        rules.none_of("b"),
        rules.one_of_ignoring_case("A"),
        rules.none_of_ignoring_case("B"),
        rules.all_of(rules.not_null()),
        rules.any_of(rules.valid_as("host_name")),
        rules.any_of(rules.length(1), all_warnings=True),
        rules.prefer_write_only("secret_wo"),
        hooks.check_in_plan(lambda value, cx: None),
        replace_if_configured=True,
    )
    other: str | None = attribute(
        rules.also_requires("low"),
        rules.conflicts_with("plain"),
        rules.at_least_one_of("plain"),
        rules.exactly_one_of("plain"),
        rules.required_when("low", 7),
        rules.forbidden_when("low", 8),
        rules.aliases("others"),
        deprecated="Use plain.",
    )
    secret_wo: str | None = attribute(write_only=True)
    document: str | None = attribute(rules.format("json"), drop_extras=True, sensitive=True)
    low: int | None = attribute(rules.between(0, 9), rules.bits(8), state_only=True)
    high: float | None = attribute(rules.compare("at_least", "low"), rules.float32(), not_returned=True)
    names: list[str | None] | None = attribute(
        rules.size(1), rules.no_null_values(), rules.unique_values(), rules.unordered()
    )
    tags: dict[str, str] | None = attribute(rules.keys(rules.length(1)), empty_is_null=True)
    inner: Inner = attribute(rules.default_from_children())
    blocks: list[Inner] = attribute(rules.items(max=2), block=True)
    grouped: Inner = attribute(group=True)
    region: str = attribute(default="eu", env="TOUR_REGION")
    url: Computed[str] = attribute(rules.will_start_with("https:"), keep_state_unless=["plain"])
    serial: Computed[int | None] = attribute(rules.will_be_within(1), keep_non_null_state=True)
    peers: Computed[list[str]] = attribute(rules.will_have_size(max=3))

    def create(self, cx):
        self.url, self.serial, self.peers = "https://a.test", 1, []
        return self
