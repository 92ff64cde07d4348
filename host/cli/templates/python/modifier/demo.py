"""A provider to try the modifier on."""

from tfwasm import Context, Provider, Resource

provider = Provider()


@provider.resource("demo_cluster")
class Cluster(Resource):
    """A cluster that lives only in the state."""

    size: int
    """How many machines it has."""

    def create(self, cx: Context) -> Cluster:
        return self
