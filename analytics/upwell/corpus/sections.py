"""Where in its documents a literature keeps its characteristic terms: the paper's Table 2 and Figures 4 and 5."""

from typing import Any

import numpy as np

from upwell.arrays import locate
from upwell.characteristic.sections import SECTIONS, in_sections
from upwell.corpus.characteristic import Characteristics
from upwell.progress import Progress, silent


def section_rows(found: Characteristics, progress: Progress = silent) -> list[dict[str, Any]]:
    """One row a section. Density is the percentage of its terms that are characteristic; coverage, of the
    characteristic terms that it holds.

    As in the paper, a section's terms are those of a controlled universe: here, the ones that reach the minimum count
    in the literature and the background together.
    """
    selection, background = found.selection, found.background
    fewest = found.criteria.fewest(len(selection))
    totals = np.zeros(len(SECTIONS), int)
    placed = np.zeros((len(SECTIONS), len(found)), bool)
    for block in selection.index.scan(selection.chosen, progress=progress):
        places, elsewhere = in_sections(block), background.counts(block.keys)
        is_in_universe = block.sizes + np.where(elsewhere > background.unlisted, elsewhere, 0) >= fewest
        totals += places[:, is_in_universe].sum(axis=1)
        positions, is_here = locate(block.keys, found.keys)
        placed[:, is_here] = places[:, positions[is_here]]
    return [
        {
            "section": section,
            "terms": total,
            "characteristic": int(held.sum()),
            "density": 100 * int(held.sum()) / total if total else None,
            "coverage": 100 * float(held.mean()) if len(found) else None,
            "mean_f": float(found.f[held].mean()) if held.any() else None,
            "mean_p": float((10 ** found.log10_p[held]).mean()) if held.any() else None,
            "mean_log10_p": float(found.log10_p[held].mean()) if held.any() else None,
        }
        for section, total, held in zip(SECTIONS, totals.tolist(), placed, strict=True)
    ]
