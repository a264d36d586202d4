"""What `upwell background build` costs for each million PubMed records, locally and on Dask, and whether its memory
grows with the input.

    python benchmarks/background_cost.py DATA [--files 6] [--records 10000]

Each record is a real PubMed XML record from DATA/formats/pubmed, with authors, headings and references, whose title
and abstract are replaced by those of one from DATA/medline. One word in thirty is altered, so the vocabulary grows.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

import psutil
from distributed import LocalCluster

RANDOM = random.Random(0)
ALTERED = 1 / 30
MEDLINE_MILLIONS = 38


def skeletons(data: Path) -> list[str]:
    xml = (data / "formats/pubmed/pancreatic-cancer.masked.xml").read_text(encoding="utf-8")
    records = re.findall(r"<PubmedArticle>.*?</PubmedArticle>", re.sub(r"[{}]", "", xml), re.DOTALL)
    records = [re.sub(r"(?s)<Abstract>.*?</Abstract>", "", record) for record in records]
    records = [re.sub(r"(?s)<ArticleTitle>.*?</ArticleTitle>", "{text}", record) for record in records]
    return [re.sub(r"(<PMID[^>]*>)\d+", r"\1{pmid}", record, count=1) for record in records]


def altered(text: str) -> str:
    words = (f"{word}x{RANDOM.randrange(300)}" if RANDOM.random() < ALTERED else word for word in text.split())
    return escape(" ".join(words))


def write_files(data: Path, folder: Path, files: int, records: int) -> list[Path]:
    frames, texts = skeletons(data), []
    for era in ("1970s", "2021"):
        with gzip.open(data / f"medline/pubmed-{era}.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts += [record for record in map(json.loads, lines) if record["title"]]
    RANDOM.shuffle(texts)
    paths = [folder / f"pubmed99n{number:04}.xml.gz" for number in range(files)]
    for number, path in enumerate(paths):
        with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
            file.write("<PubmedArticleSet>\n")
            for pmid in range(number * records + 1, (number + 1) * records + 1):
                title, text = (altered(texts[pmid % len(texts)][part]) for part in ("title", "text"))
                both = f"<ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>{text}</AbstractText></Abstract>"
                file.write(RANDOM.choice(frames).format(pmid=pmid, text=both))
            file.write("</PubmedArticleSet>\n")
    return paths


def measure(name: str, paths: list[Path], records: int, *options: str) -> bytes:
    """Watches every process below this one, so a cluster's workers count too."""
    output = paths[0].with_name("pubmed.background")
    command = [str(Path(sys.executable).with_name("upwell")), "background", "build", *map(str, paths), "-o", output]
    before = {child.pid: sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True)}
    cpu, memory, scratch, began = dict(before), 0, 0, time.perf_counter()
    with subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) as build:
        while build.poll() is None:
            try:
                for child in psutil.Process().children(recursive=True):
                    cpu[child.pid], memory = sum(child.cpu_times()[:2]), max(memory, child.memory_info().rss)
                scratch = max(scratch, sum(file.stat().st_size for file in output.parent.glob(".pubmed*/*")))
            except (psutil.NoSuchProcess, FileNotFoundError):
                pass
            time.sleep(0.1)
    assert build.returncode == 0
    millions = len(paths) * records / 1e6
    wall, used = (time.perf_counter() - began) / millions, (sum(cpu.values()) - sum(before.values())) / millions
    print(
        f"{name}, {len(paths) * records:,} records: for each million, {used:.0f} CPU s, {wall:.0f} s elapsed and "
        f"{scratch / millions / 1e9:.2f} GB of scratch; largest process {memory / 1e6:.0f} MB; "
        f"extrapolated to {MEDLINE_MILLIONS} million, {used * MEDLINE_MILLIONS / 3600:.1f} CPU hours"
    )
    return output.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, default=6)
    parser.add_argument("--records", type=int, default=10_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths = write_files(given.data, Path(folder), given.files, given.records)
        measure("local", paths[:2], given.records)
        local = measure("local", paths, given.records)
        private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_kwargs=private) as cluster:
            on_dask = measure("Dask, 2 workers", paths, given.records, "--scheduler", cluster.scheduler_address)
        print("the two backgrounds are", "identical" if on_dask == local else "DIFFERENT")


if __name__ == "__main__":
    main()
