"""One of each thing that the SDK has. `tour.ts` is the same provider."""

import logging
import random
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

import httpx
import requests
from every_rule import EveryRule
from tfwasm import (
    UNKNOWN,
    Computed,
    Context,
    DataSource,
    Dynamic,
    Ephemeral,
    Error,
    Model,
    Provider,
    ProviderConfig,
    Resource,
    Unknown,
    attribute,
    hooks,
    http,
)


class Session(Model):
    endpoint: str
    greeting: str


class Config(ProviderConfig):
    endpoint: str = "http://127.0.0.1:1"
    region: str = attribute(default="eu", env="TOUR_REGION")

    def configure(self, cx):
        return Session(endpoint=self.endpoint, greeting=f"hello from {self.region}")


provider = Provider(Config)
provider.resource("tour_every_rule")(EveryRule)


def api(cx):
    return http.Client(cx.provider(Session).endpoint, bearer="the-bearer-token")


class Echo(Resource):
    def create(self, cx):
        return self

    def read(self, cx):
        return self

    def update(self, prior, cx):
        return self


class Shade(StrEnum):
    DARK = "dark"
    LIGHT = "light"


@provider.resource("tour_values")
class Values(Echo):
    whole: int | None
    exact: Decimal | None
    near: float | None
    anything: Dynamic = None
    pair: tuple[str, int] | None
    grid: list[list[int | None]] | None
    shade: Shade | None
    from_: str | None


@provider.resource("tour_tagged")
class Tagged(Echo):
    tags: Computed[dict[str, str] | None] = attribute(optional=True)


def is_even(number: int, cx: Context):
    """Must be even."""
    if number % 2:
        raise Error("Odd number", f"{number} is odd beside {cx.lookup('config', 'name')[0]}.")


def tells_its_state(value, cx):
    cx.warn("It is " + ("unknown" if value is UNKNOWN else "null" if value is None else "known"))


def shouts_the_name(plan, cx):
    if plan.planned is not None and plan.planned.name is not UNKNOWN:
        plan.planned.shout = plan.planned.name.upper()


type Folder = Annotated[str, hooks.equivalent_by(lambda path, cx: path.rstrip("/"))]


@provider.resource("tour_hooked")
class Hooked(Echo, rules=[hooks.modify(shouts_the_name)]):
    name: str
    even: int | None = attribute(hooks.check(is_even))
    watched: str | None = attribute(hooks.check_always(tells_its_state))
    days: int = attribute(hooks.default_with(lambda cx: 30), hooks.replace_if(lambda old, new, cx: new < old))
    folders: set[Folder] | None
    shout: Computed[str]


@provider.resource("tour_disk", import_form="ZONE/NAME", identity=["zone", "name"], timeouts={"create": "1m"})
class Disk(Resource):
    id: Computed[str] = attribute(keep_state=True)
    zone: str = attribute(replace=True)
    name: str = attribute(replace=True)
    bytes: int | None
    password_wo: str | None = attribute(write_only=True)
    remark: Computed[str | None]

    def create(self, cx):
        self.id = f"{self.zone}/{self.name}"
        cx.checkpoint(self)
        if self.name == "slow":
            cx.wait_until(lambda: None)
        if self.name == "broken":
            self.remark = describe_badly(self)
        if self.name == "refused":
            raise Error("No room", "The zone is full.", at="zone")
        cx.set_private("serial", 2**70)
        self.remark = f"{len(self.password_wo or '')} letters, {cx.provider(Session).greeting}"
        return self

    def read(self, cx):
        self.id = f"{self.zone}/{self.name}"
        return self

    def update(self, prior, cx):
        self.remark = f"{cx.private('serial')} changed {min(cx.changes)}"
        return self

    @classmethod
    def import_id(cls, id, cx):
        disk = cls.blank()
        disk.zone, disk.name = id.split("/")
        return disk


def describe_badly(disk):
    return disk.bytes.bit_length()  # The line of the fault.


class DiskV0(Model):
    zone: str
    name: str
    kib: int


@provider.moved(Disk, "terraform_data")
def from_terraform_data(old: TerraformData, cx: Context) -> Disk:
    return Disk.import_id(old.input, cx)


class TerraformData(Model):
    input: Dynamic


@provider.upgrade(Disk, version=0)
def count_bytes(old: DiskV0, cx: Context) -> Disk:
    return Disk(id=None, zone=old.zone, name=old.name, bytes=old.kib * 1024, password_wo=None, remark=None)


@provider.resource("tour_profile", import_id="id")
class Profile(Resource):
    id: Computed[str] = attribute(keep_state=True, json_name="uid")
    display_name: str = attribute(json_name="displayName")
    motto: str | None

    def create(self, cx):
        response = requests.post(f"{cx.provider(Session).endpoint}/profiles", json=http.request_body(self), timeout=30)
        return http.Reply.of(response).object(Profile, envelope="data")

    def read(self, cx):
        with httpx.Client(base_url=cx.provider(Session).endpoint) as client:
            data = client.get(f"/profiles/{self.id}").raise_for_status().json()["data"]
        return http.from_data(Profile, data, written=False)

    def update(self, prior, cx):
        return api(cx).patch(("profiles", self.id), json=http.request_body(self, prior)).object(Profile, over=self)


@provider.data_source("tour_request")
class Request(DataSource):
    method: str
    path: str
    idempotent: bool = False
    answer: Computed[Dynamic]

    def read(self, cx):
        logging.getLogger("tour").warning("asking for %s", self.path)
        reply = api(cx).send(self.method, ("at", self.path), query={"q": "a b"}, idempotent=self.idempotent)
        self.answer = reply.json()
        return self


@provider.data_source("tour_login")
class Login(DataSource):
    token: Computed[str]
    dice: Computed[int]

    def read(self, cx):
        self.token = cx.cached("token", 60, lambda: api(cx).post("/login", form={"user": "a b"}).json()["token"])
        self.dice = random.getrandbits(48)
        return self


@provider.ephemeral("tour_lease")
class Lease(Ephemeral):
    id: Computed[str]

    def open(self, cx):
        self.id = api(cx).post("/leases").json()["id"]
        cx.set_private("id", self.id)
        return self

    @classmethod
    def close(cls, cx):
        api(cx).delete(("leases", cx.private("id")))


@provider.function
def join(separator: str | None, *parts: str) -> str:
    """Joins texts."""
    if separator == "":
        raise Error("It must not be empty", at="separator")
    return (separator or ",").join(parts)


@provider.function
def state_of(value: str | Unknown | None) -> str:
    return "unknown" if value is UNKNOWN else "null" if value is None else "known"
