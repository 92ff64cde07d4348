"""The resources of the Rust guest `notes` that the tests of odd replies use. No code here guards against one."""

from typing import ClassVar, Literal, Self

from tfwasm import Computed, Context, Model, Provider, ProviderConfig, Resource, attribute, http
from tfwasm.rules import bits, format, length


class Config(ProviderConfig):
    endpoint: str
    token: str = attribute(sensitive=True, env="NOTES_TOKEN")


provider = Provider(Config)


def api(cx: Context) -> http.Client:
    config = cx.provider(Config)
    return http.Client(config.endpoint, bearer=config.token, retries=0)


class Fixed(Resource):
    collection: ClassVar[str]
    id: Computed[str] = attribute(keep_state=True)

    def create(self, cx):
        return api(cx).post((self.collection,), json=self).object(type(self))

    def read(self, cx):
        reply = api(cx).find((self.collection, self.id))
        return reply and reply.object(type(self))

    def delete(self, cx):
        api(cx).delete((self.collection, self.id))


class Editable(Fixed):
    def update(self, prior, cx):
        return api(cx).put((self.collection, self.id), json=self).object(type(self))


@provider.data_source_of("notes_note", found_by=["id"])
@provider.resource("notes_note", import_id="id")
class Note(Editable):
    collection = "notes"
    title: str = attribute(length(1, 40), replace=True)
    text: str | None = attribute(empty_is_null=True)
    color: str = attribute(format("case_insensitive"), default="yellow")


class Storage(Model):
    zone: str = attribute(replace=True)
    gigabytes: int = attribute(bits(32, signed=False))


@provider.resource("notes_account", import_id="id")
class Account(Editable):
    collection = "accounts"
    name: str
    region: str = attribute(replace=True)
    role: Literal["admin", "editor", "viewer"]
    quota: int = attribute(bits(8, signed=False))
    comment: str | None
    storage: Storage | None
    secret: Computed[str] = attribute(sensitive=True)
    recovery_code: Computed[str | None] = attribute(sensitive=True, keep_state=True)
    serial: Computed[int] = attribute(bits(64, signed=False))


@provider.resource("notes_grant", import_id="id")
class Grant(Fixed):
    collection = "grants"
    name: str
    scope: str
    days: int
    renewable: bool
    hosts: list[str]
    reason: str | None


@provider.resource("notes_volume", import_form="volumes/ID", identity=["id"])
class Volume(Editable):
    collection = "volumes"
    name: str
    encrypted: bool = attribute(default=True, replace=True)

    @classmethod
    def import_id(cls, id: str, cx: Context) -> Self:
        volume = cls.blank()
        volume.id = id.removeprefix("volumes/")
        return volume


class Machine(Model):
    name: str = attribute(key=True)
    address: Computed[str]


@provider.resource("notes_cluster", import_id="id")
class Cluster(Fixed):
    collection = "clusters"
    name: str
    size: int
    leader: Machine
    workers: list[Machine]
    spares: dict[str, Machine]

    def update(self, prior, cx):
        api(cx).put(("clusters", self.id), json=self)
        cx.checkpoint(self)
        return api(cx).get(("clusters", self.id)).object(Cluster)
