"""`accelbox new`: propose what the host and the repository show, then let Copier ask the rest."""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

import copier
from rich.prompt import Confirm, Prompt

from hooks.support.errors import BadInput

from . import answers, detect, source
from .catalog import Data
from .copier_adapter import calling_copier
from .region import propose_region
from .stage import Place, publish, staged
from .terminal import tell


def main(args: Namespace) -> int:
    if args.smi == args.data_file == "-":
        raise BadInput("Only one of --from and --data-file can read standard input.")
    given = answers.gather(args.data_file, args.data)
    interactive = not args.defaults
    if interactive and not sys.stdin.isatty():
        raise BadInput("There is no terminal to ask questions on. Add --defaults.")
    place = _free_place(Place(args.destination), args.overwrite, interactive)
    given = _accepted_proposal(place, args.smi, given, interactive) | given

    origin = source.installed()
    with staged(place) as stage:
        template = source.copy_installed(stage.repository.with_name(".source"))
        with calling_copier(interactive, given) as message:
            copier.run_copy(
                str(template), stage.destination, given, defaults=args.defaults, overwrite=True
            )
        source.record(stage.answers_file, *origin)
        publish(stage, place)
    tell(origin.advice(message.getvalue()))
    if origin.url == source.NO_URL:
        tell(
            "\nThis accelbox has no Git address, so stock Copier cannot update these files."
            "\n`accelbox update` can, and `accelbox update --template URL` records an address."
        )
    return 0


def _free_place(place: Place, overwrite: bool, interactive: bool) -> Place:
    for path in (place.folder, *place.folder.parents):
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file. Give the repository's folder.")
    while not overwrite:
        ours = place.is_ours()
        if not ours and not any(
            place.folder in (place.repository / f).parents for f in place.files()
        ):
            break
        taken = f"{os.path.relpath(place.folder)} already holds a container."
        named = Path(os.path.relpath(place.repository), ".devcontainer")
        if not interactive:
            update = f"\n  accelbox update {shlex.quote(os.path.relpath(place.destination))}"
            raise BadInput(
                f"{taken} Add a named one beside it:\n  accelbox new {shlex.quote(str(named))}/NAME"
                + (f"\nor change its answers:{update}" if ours else "\nor add --overwrite.")
            )
        tell(taken)
        name = Prompt.ask("Name a second one beside it (empty to stop)").strip()
        if not name or Path(name).name != name or name == "..":
            raise BadInput(
                "Nothing was written. Give a plain name, or replace it with --overwrite."
            )
        place = Place(named / name)
    return place


def _accepted_proposal(place: Place, smi: str | None, given: Data, interactive: bool) -> Data:
    found = detect.hardware(smi)
    proposal, reasons = detect.propose(found, place.repository, given, interactive)
    if not found and not {"vendor", "chip", "preset"} & set(given):
        reasons.insert(0, "No cards found here. For a remote server's, use --from FILE.")
    regional, regional_reasons = propose_region(given, interactive)
    proposal, reasons = regional | proposal, reasons + regional_reasons
    for reason in reasons:
        tell(reason)
    if proposal:
        tell("Proposed: " + " ".join(map(_assignment, proposal.items())), "bold")
        if interactive and not Confirm.ask("Use these?", default=True):
            return {}
    if reasons:
        tell("")
    return proposal


def _assignment(answer: tuple[str, object]) -> str:
    """As -d takes it."""
    name, value = answer
    text = ",".join(map(_assignment, value.items())) if isinstance(value, dict) else value
    return f"{name}={text}"
