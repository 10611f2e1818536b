"""Code that the user wrote: a player, or a house rule."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class UserClass:
    """A class in a file, or a class passed from Python."""

    class_name: str
    digest: str  # a hash of the file; for a passed class, its number among those of its name
    path: str | None = field(default=None, compare=False)
    source: str | None = field(default=None, compare=False, repr=False)  # so that workers need no file
    given: type | None = field(default=None, compare=False, repr=False)

    def describe(self) -> dict[str, str | None]:
        """As JSON data, without the code."""
        return {"class_name": self.class_name, "digest": self.digest, "path": self.path}
