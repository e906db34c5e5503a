"""What this host's driver says of itself and of its cards."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..model import smi
from ..model.hardware import Host
from ..support.errors import BadInput
from ..support.files import read_text
from ..support.language import tr

SMI_SECONDS = 5


def run_smi(host: Host) -> smi.Reading | None:
    """None if the host has no smi tool. A failure or a hang is the first warning."""
    tool = host.smi and smi.locate(host.smi)
    if not host.smi or not tool:
        return None
    status, output, errors = smi.run(host.smi, tool, SMI_SECONDS)
    reading = smi.read(output, host)
    if status is None:
        trouble = tr(
            "{tool} did not answer in {seconds} s: a card may be stuck",
            tool=tool,
            seconds=SMI_SECONDS,
        )
    elif status or not output.strip():
        last_line = (output + errors).strip().rpartition("\n")[2] or tr("it printed nothing")
        trouble = tr("{tool} failed: {why}", tool=tool, why=last_line)
    else:
        return reading
    return replace(reading, warnings=[trouble, *reading.warnings])


def installed_version(host: Host) -> str | None:
    """From the driver's own file, which answers when its tool does not."""
    file = host.driver_file
    if file:
        with suppress(BadInput, OSError):
            return smi.value_in(read_text(Path(file.path), "replace"), file.driver)
    return None
