"""A provider for Terraform and OpenTofu."""

from tfwasm import Computed, Context, Provider, Resource, attribute, http, rules

provider = Provider()


@provider.resource("__name___greeting")
class Greeting(Resource):
    """A greeting that lives only in the state."""

    name: str = attribute(rules.length(1, 64), replace=True)
    """Who is greeted."""
    salutation: str = "Hello"
    """The word to open with."""
    message: Computed[str]
    """The whole greeting."""

    def create(self, cx: Context) -> Greeting:
        self.message = f"{self.salutation}, {self.name}!"
        return self

    def update(self, prior: Greeting, cx: Context) -> Greeting:
        return self.create(cx)


# Put your API's URL here, and allow it under `http` in tfwasm.toml.
def api() -> http.Client:
    return http.Client("https://api.example.com")


# The host reads each reply. One that is not the item is an error, and what one omits never erases the ID.
@provider.resource("__name___item", import_id="id")
class Item(Resource):
    """An object in a REST API."""

    id: Computed[str] = attribute(keep_state=True)
    """The ID that the API gave it."""
    name: str
    """Its name."""
    description: str | None = attribute(empty_is_null=True)
    """What it is for."""

    def create(self, cx: Context) -> Item:
        return api().post("/items", json=self).object(Item)

    def read(self, cx: Context) -> Item | None:
        reply = api().find(("items", self.id))
        return reply.object(Item) if reply else None

    # `over` also accepts an empty or partial reply. For a PATCH, send `http.request_body(self, prior)`.
    def update(self, prior: Item, cx: Context) -> Item:
        return api().put(("items", self.id), json=self).object(Item, over=self)

    def delete(self, cx: Context) -> None:
        api().delete(("items", self.id))
