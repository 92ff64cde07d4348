"""Each module here makes the library of its name send through the host. The build imports those that are used."""

# Both libraries import it on their first request, when a component can import nothing.
import encodings.idna  # noqa: F401
