"""A provider for an API that renames colours, confuses null with empty, and adds elements of its own.

There is no code here to compare or filter values. The model declares each habit, and the host does the rest.
"""

from tfwasm import Computed, Context, Model, Provider, ProviderConfig, Resource, Set, attribute, http, rules


class Config(ProviderConfig):
    """Manages things in an API with bad habits."""

    endpoint: str
    """The API's URL."""
    token: str | None = attribute(sensitive=True)
    """Sent as a bearer token."""


provider = Provider(Config, asks={"http": ["${provider.endpoint}"]})


class ApiKey(Model):
    api_key_id: str = attribute(key=True)
    """The key's ID."""
    role_names: set[str]
    """What the key may do."""


@provider.data_source_of("quirks_thing", found_by=["id"])
@provider.resource("quirks_thing", import_id="id")
class Thing(Resource):
    """A thing."""

    id: Computed[str] = attribute(keep_state=True)
    """The ID that the API gave it."""
    name: str = attribute(replace=True)
    """Its name."""
    color: str | None = attribute(rules.aliases("color"), empty_is_null=True)
    """Its colour, by any name that the API knows."""
    description: str | None = attribute(empty_is_null=True)
    """What it is for."""
    weight: int | None = attribute(empty_is_null=True)
    """How much it weighs."""
    labels: set[str] | None = attribute(empty_is_null=True)
    """Labels of your choosing."""
    api_keys: Set[ApiKey] = attribute(block=True, extras="server_api_keys")
    """The API keys that may use it."""
    server_api_keys: Computed[Set[ApiKey]]
    """The API keys that someone else has given access."""

    def create(self, cx: Context) -> Thing:
        reply = api(cx).post("/things", json=self)
        thing = read_thing(reply, cx)
        if reply.json()["status"] != "pending":
            return thing

        def read_if_ready() -> Thing | None:
            reply = api(cx).get(("things", thing.id))
            return read_thing(reply, cx) if reply.json()["status"] == "ready" else None

        return cx.wait_until(read_if_ready)

    def read(self, cx: Context) -> Thing | None:
        reply = api(cx).find(("things", self.id))
        return read_thing(reply, cx) if reply else None

    def update(self, prior: Thing, cx: Context) -> Thing:
        return read_thing(api(cx).put(("things", self.id), json=self), cx)

    def delete(self, cx: Context) -> None:
        api(cx).delete(("things", self.id))


def api(cx: Context) -> http.Client:
    config = cx.provider(Config)
    return http.Client(config.endpoint, bearer=config.token)


def read_thing(reply: http.Reply, cx: Context) -> Thing:
    thing = reply.object(Thing)
    if thing.color:
        cx.record_aliases("color", thing.color, reply.json().get("color_aliases") or [])
    return thing
