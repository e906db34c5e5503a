"""`accelbox update`: Copier's update, with the versions that move and an honest exit status."""

import os
import re
import shlex
import sys
from argparse import Namespace

import copier
import yaml

from hooks import Box
from hooks.support.errors import BadInput, Failure

from . import answers, git_adapter, source
from .catalog import Data
from .copier_adapter import Downgrade, calling_copier
from .source import NO_URL, Source
from .stage import Place, changes, containers, publish, staged
from .terminal import table, tell


def main(args: Namespace) -> int:
    given = answers.gather(args.data_file, args.data)
    place, *others = containers(args.destination)
    if others and place.folder != Place(args.destination).folder:
        names = ", ".join(os.path.relpath(other.destination) for other in [place, *others])
        raise BadInput(f"Name the container to update: {names}.")
    recorded = recorded_answers(place)
    if not args.dry_run:
        _require_committed(place)

    with staged(place) as stage:
        before = _versions(stage, recorded)
        message = _update(stage, recorded, given, args)
        after = _versions(stage, recorded_answers(stage))
        unmerged = git_adapter.unmerged(stage.repository)
        changed = changes(stage, place)
        if not args.dry_run:
            publish(stage, place)
            git_adapter.copy_unmerged(unmerged, stage.repository, place.repository)

    if _abbreviates(after["template"], before["template"]):
        before["template"] = after["template"]
    moves = [(name, before.get(name, "-"), after.get(name, "-")) for name in before | after]
    moves = [(name, old, new) for name, old, new in moves if old != new]
    for name, old, new in moves:
        fits = len(name + old + new) < 75
        tell(f"{name}: {old} -> {new}" if fits else f"{name}:\n     {old}\n  -> {new}")
    tell("" if moves else "No version moves.")
    table(["", ""], [(change, str(name)) for name, change in changed.items()])
    if args.dry_run:
        tell("Dry run: nothing was written.", "bold")
    if conflicts := sorted({entry.name for entry in unmerged}):
        listed = "".join(f"\n  {name}" for name in conflicts)
        fix = (
            ""
            if args.dry_run
            else "\nChoose between the <<<<<<< and >>>>>>> lines, then `git add`."
        )
        raise Failure(f"Your edits conflict with the update in:{listed}{fix}")
    if not args.dry_run:
        tell(f"\n{message}" if changed else "No file changes.")
    return 0


def recorded_answers(place: Place) -> Data:
    """The answers file with Copier's own reading of it, once it is known to be sound."""
    path = str(place.answers_file)
    text = answers.read_mapping(path)
    if not isinstance(text.get("_src_path"), str):
        raise BadInput(f"{path} has lost its _src_path. Restore the file from Git.")
    try:
        recorded: Data = yaml.safe_load(answers.read_input(path))
    except (yaml.YAMLError, ValueError):
        raise BadInput(f"{path} is not as Copier wrote it. Restore the file from Git.") from None
    return {str(key): recorded[key] for key in recorded} | {"_commit": str(text.get("_commit", ""))}


def _require_committed(place: Place) -> None:
    """Git is the way back from an update, which may delete a file or rewrite an edited one."""
    if not git_adapter.is_repository(place.repository):
        raise BadInput("An update needs Git. Run `git init`, and commit the container's files.")
    pending = git_adapter.pending(place.repository, place.files())
    if pending.ignored:
        folder = shlex.quote(os.path.relpath(place.folder))
        raise BadInput(f"Git ignores files here. Run `git add -f {folder}`, and commit.")
    if pending.changed:
        listed = "".join(f"\n  {name}" for name in pending.changed[:5])
        raise BadInput(f"Commit or stash these first, so that Git can undo the update:{listed}")


def _update(stage: Place, recorded: Data, given: Data, args: Namespace) -> str:
    """Run Copier on the stage, and return the template's closing message."""
    old = Source(recorded["_src_path"], recorded["_commit"])
    url = source.for_copier(args.template) if args.template else old.url
    scratch = stage.repository.with_name(".source")
    if url == NO_URL:
        if args.vcs_ref not in (None, ":current:") or old.commit != source.installed_digest():
            raise BadInput(
                "Moving to another version of the template needs its Git history, and these "
                "files record no address for it. Add --template URL."
            )
        start = Source(str(scratch), git_adapter.commit_scratch(source.copy_installed(scratch)))
    elif old.url == NO_URL:
        start = Source(url, source.find_commit(url, old.commit, scratch))
    else:
        start = Source(url, old.commit)
    pointed = recorded | {"_src_path": start.url, "_commit": start.commit}
    stage.answers_file.write_bytes(yaml.safe_dump(pointed).encode())
    git_adapter.commit_scratch(stage.repository)

    interactive = not args.defaults and sys.stdin.isatty()
    refs = [args.vcs_ref] if args.vcs_ref else [None, ":current:"]
    for ref in refs:
        try:
            with calling_copier(interactive, recorded | given) as message:
                copier.run_update(
                    stage.destination,
                    given,
                    vcs_ref=copier.VcsRef.CURRENT if ref == ":current:" else ref,
                    defaults=not interactive,
                    overwrite=True,
                )
            break
        except Downgrade:
            if ref == refs[-1]:
                raise
            tell("This template is newer than its newest tag, and stays. To move: --vcs-ref HEAD")
    if url == NO_URL:
        source.record(stage.answers_file, *old)
    return Source(url, "").advice(message.getvalue())


def _abbreviates(described: str, commit: str) -> bool:
    """An install from Git records the whole hash, and Copier what `git describe` calls it."""
    short = re.fullmatch(r"(?:.*-g)?([0-9a-f]{7,})", described)
    return bool(short and commit.startswith(short[1]))


def _versions(place: Place, recorded: Data) -> dict[str, str]:
    try:
        box = Box(place.folder)
        found = {box.sdk.name: box.sdk.version, "image": box.image, **box.versions}
    except BadInput:  # a conflict or a hand edit, which validate reports
        found = {}
    return {"template": recorded["_commit"]} | {name: found[name] for name in found if name}
