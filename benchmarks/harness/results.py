"""The figures of a run, and their file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

WEFT_MODES = ("weft", "fast-math", "unfused")
RIVALS = ("c", "c-stream", "numpy", "numexpr", "jax", "torch", "cupy")
# A workload that writes less than this share of what it reads has the floor of reads alone.
READ_ONLY_SHARE = 0.01


@dataclass(frozen=True)
class Record:
    device: str
    peer: str
    part: str
    case: str
    figures: dict[str, float]
    error: str = ""


@dataclass(frozen=True)
class Device:
    name: str
    scale: int
    first_scale: int


@dataclass(frozen=True)
class Results:
    threads: int
    devices: dict[str, Device]
    records: list[Record] = field(default_factory=list)

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self), indent=1) + "\n")
        partial.replace(path)

    @staticmethod
    def load(path: Path) -> "Results":
        saved = json.loads(path.read_text())
        devices = {name: Device(**each) for name, each in saved["devices"].items()}
        return Results(saved["threads"], devices, [Record(**each) for each in saved["records"]])

    def column(
        self, device: str, peer: str, part: str = "workloads", figure: str = "seconds"
    ) -> dict[str, float]:
        """One figure of each case that has it."""
        return {
            each.case: each.figures[figure]
            for each in self.records
            if (each.device, each.peer, each.part) == (device, peer, part)
            and figure in each.figures
        }

    def fastest(self, device: str, peers: tuple[str, ...]) -> dict[str, float]:
        """The least time of any of the peers on each workload."""
        best: dict[str, float] = {}
        for peer in peers:
            for name, seconds in self.column(device, peer).items():
                best[name] = min(seconds, best.get(name, seconds))
        return best

    def hardware(self, device: str) -> str:
        """The device whose floors and peers apply: CUDA's, if that is the same GPU."""
        cuda = self.devices.get("cuda")
        return "cuda" if cuda and cuda.name == self.devices[device].name else device

    def bandwidths(self, device: str) -> dict[str, float]:
        """The best bytes per second that a plain loop of each kind reached."""
        best: dict[str, float] = {}
        for each in self.records:
            if (each.device, each.part) == (self.hardware(device), "floor") and not each.error:
                best[each.case] = max(each.figures["bytes_per_second"], best.get(each.case, 0))
        return best

    def floors(self, device: str) -> dict[str, float]:
        """Each workload's compulsory bytes, at the rate of the plain loop that is most like it."""
        rates = self.bandwidths(device)
        if "copy" not in rates:
            return {}
        floors = {}
        writes = self.column(device, "weft", figure="written_bytes")
        for name, read in self.column(device, "weft", figure="read_bytes").items():
            share = writes[name] / read
            kind = "read" if share < READ_ONLY_SHARE else "add" if share < 0.9 else "copy"
            floors[name] = (read + writes[name]) / rates.get(kind, rates["copy"])
        return floors


def ratios(above: dict[str, float], below: dict[str, float]) -> dict[str, float]:
    return {name: value / below[name] for name, value in above.items() if name in below}
