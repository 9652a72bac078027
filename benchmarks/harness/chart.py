"""The manual's chart: a panel per device, and a bar per workload against its fastest peer."""

from collections.abc import Iterator
from html import escape
from statistics import geometric_mean

from .results import RIVALS, Results, ratios
from .workloads import WORKLOADS

LABEL_WIDTH, BAR_WIDTH, PANEL_WIDTH = 110, 190, 420
TOP, ROW_HEIGHT = 66, 19
LONGEST_BAR = 3.0
AHEAD, BEHIND, INK = "#2f7fc1", "#d9822b", "#24292f"
PEER_NAMES = {"c": "C", "c-stream": "C", "numpy": "NumPy", "jax": "JAX", "cupy": "CuPy"}


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def panel(results: Results, device: str, gains: dict[str, float]) -> Iterator[str]:
    unit = BAR_WIDTH / min(LONGEST_BAR, max(1, *gains.values()))
    threads = f", {results.threads} threads" if device == "cpu" else ""
    yield text(12, 40, results.devices[device].name + threads, ' font-weight="bold"')
    yield text(12, 56, f"geometric mean {geometric_mean(gains.values()):.2f}")
    times = {peer: results.column(device, peer) for peer in RIVALS}
    for row, (name, gain) in enumerate(gains.items()):
        _, peer = min((each[name], peer) for peer, each in times.items() if name in each)
        y, width = TOP + row * ROW_HEIGHT, min(BAR_WIDTH, gain * unit)
        yield text(LABEL_WIDTH - 6, y + 11, name, ' text-anchor="end"')
        colour = AHEAD if gain >= 1 else BEHIND
        yield f'<rect x="{LABEL_WIDTH}" y="{y}" width="{width:.1f}" height="14" fill="{colour}"/>'
        label = f"{gain:.2f} \N{MULTIPLICATION SIGN} {PEER_NAMES.get(peer, peer)}"
        yield text(LABEL_WIDTH + max(width, unit) + 5, y + 11, label)
    yield (
        f'<path d="M{LABEL_WIDTH + unit:.1f} {TOP - 3}v{len(gains) * ROW_HEIGHT}" '
        f'stroke="{INK}" stroke-dasharray="3 2"/>'
    )


def draw(results: Results) -> str | None:
    """An SVG document; None if no device has both Weft and a peer."""
    panels = {
        device: {name: gains[name] for name in WORKLOADS if name in gains}
        for device in results.devices
        if (gains := ratios(results.fastest(device, RIVALS), results.column(device, "weft")))
    }
    if not panels:
        return None
    width = PANEL_WIDTH * len(panels)
    height = TOP + ROW_HEIGHT * max(map(len, panels.values())) + 8
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 18, "Weft's speed over the fastest peer's; the dashed line is a tie"),
    ]
    for number, (device, gains) in enumerate(panels.items()):
        lines += [
            f'<g transform="translate({number * PANEL_WIDTH})">',
            *panel(results, device, gains),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>\n"])
