"""The course of a rise: where it ends, and which of the paper's three shapes (its Figure 1) fits it."""

from typing import NamedTuple

import numpy as np

from upwell.arrays import Floats, Ints

_RAMP_MARGIN = 1.0  # in log-likelihood, by which a slope must beat the best jump
_ONSETS_TRIED = 40
_PATIENCE = 6.0  # log-likelihood lost before a rise is taken to have ended


class Extent(NamedTuple):
    start: int
    end: int  # the bin after its last
    shape: str


def follow(counts: Ints, volume: Ints, start: int, end: int, baseline_rate: float, lasting: int) -> Extent:
    """Fit the window [start, end) to the stretch in which the term is nearer its new rate than its old one.

    A rise that holds for fewer than `lasting` bins is a spike.
    """
    rate = counts[start:end].sum() / volume[start:end].sum()
    low, high = max(baseline_rate, rate / 25), rate
    if high > low:
        gains = counts * np.log(high / low) - volume * (high - low)
        start += int(np.append(0, np.cumsum(gains[start : end - 1])).argmin())  # past a stray early mention
        start += int(np.flatnonzero(counts[start:end])[0])
        gain = np.append(0, np.cumsum(gains[end:]))
        given_up = np.flatnonzero(np.maximum.accumulate(gain) - gain > _PATIENCE)
        end += int(gain[: given_up[0] if len(given_up) else None].argmax())
    end = start + int(np.flatnonzero(counts[start:end])[-1]) + 1
    if end - start < lasting or np.count_nonzero(counts[start:end]) < lasting // 2:
        return Extent(start, end, "spike")

    lead_in = max(start - 2 * (end - start), 0)
    top = start + int(_smoothed(counts[start:end], volume[start:end]).argmax())
    summit = min(end, top + (end - start) // 5 + 1) if top > start + (end - start) // 2 else end
    onset = _ramp_onset(counts[lead_in:summit], volume[lead_in:summit], start - lead_in, lasting)
    if onset is not None:
        return Extent(lead_in + onset + int(np.flatnonzero(counts[lead_in + onset : end])[0]), end, "ramp")
    # A step holds its level; a spike with a long tail does not, and a short plateau that ended was a spike too.
    third = (end - start) // 3
    early, late = (counts[a:b].sum() / volume[a:b].sum() for a, b in ((start, start + third), (end - third, end)))
    is_lasting = end - start >= 3 * lasting or volume[end:].sum() * rate < _PATIENCE
    return Extent(start, end, "step" if late >= 0.4 * early and is_lasting else "spike")


def _smoothed(counts: Ints, volume: Ints) -> Floats:
    kernel = np.ones(max(len(counts) // 5, 1))
    rates: Floats = np.convolve(counts, kernel, "same") / np.convolve(volume, kernel, "same")
    return rates


def _ramp_onset(counts: Ints, volume: Ints, start: int, lasting: int) -> int | None:
    """Where a slope begins, if a flat rate and then a slope fits clearly better than any jump between two rates."""
    bins = np.arange(len(counts))
    latest = len(counts) - lasting
    if latest < 1:
        return None
    before, offered = np.cumsum(counts)[:-1], np.cumsum(volume)[:-1]
    sides = ((before, offered), (counts.sum() - before, volume.sum() - offered))
    jump = np.max(sum(seen * np.log(np.maximum(seen, 0.5) / size) - seen for seen, size in sides))

    onsets = np.unique(np.linspace(1, min(latest, start + (len(counts) - start) // 2), _ONSETS_TRIED).astype(int))
    floors = (np.maximum(before[onsets - 1], 0.5) / offered[onsets - 1])[:, None]
    best, best_onset = -np.inf, 0
    for power in (1, 2):
        climb = np.maximum(bins - onsets[:, None] + 1.0, 0) ** power
        slopes = np.maximum(counts.sum() - floors * volume.sum(), 0) / (climb @ volume)[:, None]
        rates = floors + slopes * climb
        fits = np.log(rates) @ counts - rates @ volume
        if fits.max() > best:
            best, best_onset = fits.max(), int(onsets[fits.argmax()])
    return best_onset if best > jump + _RAMP_MARGIN else None
