"""The tables of a run: the times, then each target as a ratio."""

from collections.abc import Iterator
from statistics import geometric_mean, median

from .results import RIVALS, WEFT_MODES, Results, ratios
from .workloads import WORKLOADS

SPARE_SHARE, SPARE_BYTES = 0.05, 16e6
# "No slower" and "linear" allow this much for noise and for caches.
NOISE, LINEAR = 1.1, 2.0
# How many times CUDA's time another back end may take on the same GPU.
BEHIND_CUDA = {"opencl": 1.15, "vulkan": 1.25}


def line(label: str, value: float, note: str = "", *, least: float = 0, most: float = 0) -> str:
    """A figure, held to a lower or an upper target if it has one."""
    verdict = ""
    if least:
        verdict = f">= {least:<5.2f}{'met' if value >= least else 'MISSED'}"
    elif most:
        verdict = f"<= {most:<5.2f}{'met' if value <= most else 'MISSED'}"
    return f"  {label:<44}{value:7.2f} {verdict:<15}{note}".rstrip()


def memory_bound(figures: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in figures.items() if not WORKLOADS[name].compute_bound}


def time_table(results: Results, device: str) -> Iterator[str]:
    columns = {peer: results.column(device, peer) for peer in WEFT_MODES + RIVALS}
    columns["floor"] = memory_bound(results.floors(device))
    columns = {peer: times for peer, times in columns.items() if times}
    if not columns:
        return
    weft = results.column(device, "weft")
    low, high = (results.column(device, "weft", figure=each) for each in ("low", "high"))
    derived = {
        "spread%": {name: 100 * (high[name] - low[name]) / weft[name] for name in weft},
        "peer/weft": ratios(results.fastest(device, RIVALS), weft),
        "weft/floor": ratios(weft, columns.get("floor", {})),
    }
    derived = {title: values for title, values in derived.items() if values}
    shown = {
        peer: {name: f"{1e3 * value:.4g}" for name, value in times.items()}
        for peer, times in columns.items()
    }
    shown |= {
        title: {name: f"{value:.2f}" for name, value in values.items()}
        for title, values in derived.items()
    }
    widths = {title: 2 + max(map(len, [title, *cells.values()])) for title, cells in shown.items()}
    yield f"{'median ms':<14}" + "".join(title.rjust(widths[title]) for title in shown)
    for name in WORKLOADS:
        if any(name in cells for cells in shown.values()):
            row = (cells.get(name, "-").rjust(widths[title]) for title, cells in shown.items())
            yield f"{name:<14}" + "".join(row)


def lead(label: str, gains: dict[str, float], mean: float = 0, worst: float = 0) -> Iterator[str]:
    if gains:
        name = min(gains, key=gains.__getitem__)
        note = f"of {len(gains)}"
        if not worst:
            note += f"; worst {gains[name]:.2f}, {name}"
        yield line(f"{label}, geometric mean", geometric_mean(gains.values()), note, least=mean)
        if worst:
            yield line(f"{label}, worst", gains[name], name, least=worst)


def against_peers(results: Results, device: str) -> Iterator[str]:
    weft, fast = results.column(device, "weft"), results.column(device, "fast-math")
    if device == "cpu":
        best = results.fastest(device, RIVALS)
        yield from lead("fastest peer / weft", ratios(best, weft), 1.5, 0.9)
        plain = results.fastest(device, tuple(each for each in RIVALS if each != "c-stream"))
        yield from lead("the same without c-stream", ratios(plain, weft))
    else:
        best = results.fastest(device, ("jax", "torch"))
        yield from lead("jax or torch / weft", ratios(best, weft), 1.1, 0.97)
        if "nbody" in fast:
            relaxed = weft | {"nbody": fast["nbody"]}
            yield from lead("with fast-math nbody", ratios(best, relaxed), 1.1, 0.97)
    yield from lead("fastest peer / fast-math", ratios(best, fast))
    yield from lead("unfused / weft", ratios(results.column(device, "unfused"), weft))


def against_floors(results: Results, device: str) -> Iterator[str]:
    weft = results.column(device, "weft")
    if excess := ratios(weft, memory_bound(results.floors(device))):
        name = max(excess, key=excess.__getitem__)
        note = f"{name}; geometric mean {geometric_mean(excess.values()):.2f}"
        yield line("weft / floor, worst", excess[name], note, most=1.15 if device == "cuda" else 0)
    on_cuda_device = device in BEHIND_CUDA and results.hardware(device) == "cuda"
    if on_cuda_device and (excess := ratios(weft, results.column("cuda", "weft"))):
        name = max(excess, key=excess.__getitem__)
        note = f"of {len(excess)}; worst {excess[name]:.2f}, {name}"
        mean = geometric_mean(excess.values())
        yield line(f"{device} / cuda, geometric mean", mean, note, most=BEHIND_CUDA[device])


def small_calls(results: Results, device: str) -> Iterator[str]:
    weft = results.column(device, "weft", "small")
    if "alone" not in weft:
        return
    alone = weft.pop("alone")
    others = {
        peer: times["alone"]
        for peer in ("bare", *RIVALS)
        if (times := results.column(device, peer, "small"))
    }
    note = ", ".join(f"{peer} {1e6 * seconds:.2f}" for peer, seconds in others.items())
    yield line("small call, microseconds", 1e6 * alone, note)
    if "numpy" in others:
        yield line("small call, numpy / weft", others["numpy"] / alone, least=3)
    if "bare" in others:
        yield line("small call, weft / bare launch", alone / others["bare"], most=1.6)
    for case, seconds in weft.items():
        yield line(f"{results.threads} threads, {case} / alone", seconds / alone, most=NOISE)


def first_calls(results: Results, device: str) -> Iterator[str]:
    if not (times := results.column(device, "weft", "first")):
        return
    cold = median(times.values())
    yield line("first call, median ms", 1e3 * cold, f"n = {results.devices[device].first_scale}")
    if jax_times := results.column(device, "jax", "first"):
        jax, least = median(jax_times.values()), 5 if device == "cpu" else 1.5
        yield line("first call, jax / weft", jax / cold, f"jax {1e3 * jax:.1f} ms", least=least)
    disk = median(results.column(device, "weft", "first", "disk_seconds").values())
    yield line("first call, disk cache / cold", disk / cold, f"{1e3 * disk:.2f} ms", most=0.2)


def graph_sizes(results: Results, device: str) -> Iterator[str]:
    for figure, label, unit, factor in (
        ("seconds", "time", "ns", 1e9),
        ("heap_bytes", "heap", "bytes", 1),
    ):
        totals = results.column(device, "weft", "nodes", figure)
        each = {int(nodes): factor * total / int(nodes) for nodes, total in totals.items()}
        if len(each) > 1 and each[min(each)] > 0:
            note = f"{unit}: " + " ".join(f"{value:.0f}" for value in each.values())
            title = f"{label} per node, worst to {max(each)} / {min(each)}"
            yield line(title, max(each.values()) / each[min(each)], note, most=LINEAR)


def peak_memory(results: Results, device: str) -> Iterator[str]:
    peaks, reads, writes = (
        results.column(device, "weft", figure=f"{each}_bytes")
        for each in ("peak", "read", "written")
    )
    needed = {name: reads[name] + writes[name] for name in peaks}
    extra = {name: peaks[name] - needed[name] for name in peaks}
    allowed = {name: max(SPARE_SHARE * size, SPARE_BYTES) for name, size in needed.items()}
    if used := ratios(extra, allowed):
        name = max(used, key=used.__getitem__)
        note = f"{name}, {extra[name] / 1e6:.1f} MB"
        yield line("extra peak memory / allowance, worst", used[name], note, most=1)


def thread_scaling(results: Results, device: str) -> Iterator[str]:
    weft, hand_fused = (
        ratios(
            results.column(device, peer, "threads", "one_thread_seconds"),
            results.column(device, peer, "threads"),
        )
        for peer in ("weft", "c")
    )
    for name, gain in weft.items():
        least = min(0.75 * results.threads, hand_fused.get(name, results.threads))
        note = f"c {hand_fused[name]:.2f}" if name in hand_fused else ""
        yield line(f"gain from {results.threads} threads, {name}", gain, note, least=least)


def report(results: Results) -> Iterator[str]:
    sections = (
        time_table,
        against_peers,
        against_floors,
        small_calls,
        first_calls,
        graph_sizes,
        peak_memory,
        thread_scaling,
    )
    for device, about in results.devices.items():
        rates = results.bandwidths(device)
        floors = "".join(f"; {kind} {rate / 1e9:.0f} GB/s" for kind, rate in rates.items())
        yield f"\n{device}: {about.name}; n = {about.scale}{floors}"
        for section in sections:
            yield from section(results, device)
    failures: dict[tuple[str, str], list[str]] = {}
    for each in results.records:
        if each.error:
            reason = " ".join(each.error.split())[:200]
            failures.setdefault((each.device, each.peer), []).append(f"{each.case}: {reason}")
    for (device, peer), reasons in failures.items():
        yield f"FAILED, {len(reasons)} of {peer} on {device}; the first is {reasons[0]}"
