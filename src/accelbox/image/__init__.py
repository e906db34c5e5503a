"""`accelbox image`: the ready environment as an image, for a scheduler or another host."""

from argparse import Namespace

from hooks import Box

from ..stage import containers
from ..terminal import tell
from .bake import Baked, bake
from .sources import Source

__all__ = ["Baked", "bake", "describe_sources", "main"]

NAMED = 12


def main(args: Namespace) -> int:
    box = Box(containers(args.destination)[0].folder)
    baked = bake(box, args.tag, args.include)
    describe_sources(baked.sources)
    for name, folder in baked.weights.items():
        tell(f"The weights {name} are left out. A job must mount them at {folder}")
    tell(f"Baked {args.tag}. No card was used; `box launch` checks them when a job starts.")
    return 0


def describe_sources(sources: list[Source]) -> None:
    for source in sources:
        tell(f"{source.name}: {source.commit[:10] if source.commit else 'no commit'}")
        _name("uncommitted, and in the image", source.uncommitted)
        for reason, names in source.left_out.items():
            _name(f"left out, as {reason}", names)


def _name(what: str, names: list[str]) -> None:
    if names:
        more = f" and {len(names) - NAMED} more" if names[NAMED:] else ""
        tell(f"  {what}: {', '.join(names[:NAMED])}{more}")
