"""How fast the medical filter loads and judges, on one core, beside scikit-learn's TF-IDF of the same articles.

OMP_NUM_THREADS=1 python benchmarks/medical_speed.py DATA
"""

import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

from upwell.document import Document
from upwell.medical.files import DATA
from upwell.medical.judging import judge

FIRST_USE = """
import time, numpy
start = time.process_time()
from upwell.document import Document
from upwell.medical.judging import judge
judge([Document(title="Measles cases rise")])
print(time.process_time() - start)
"""


def documents(folder, kind):
    for path in sorted(folder.glob(f"medical/{kind}_*.jsonl.gz")):
        with gzip.open(path) as lines:
            yield from (Document(title=record["title"], text=record["text"]) for record in map(json.loads, lines))


def seconds(work, given):
    start = time.process_time()
    work(given)
    return time.process_time() - start


print(f"shipped data: {sum(path.stat().st_size for path in DATA.iterdir()) / 1e6:.1f} MB")
first_use = float(subprocess.check_output([sys.executable, "-c", FIRST_USE]))
print(f"import, load and judge one headline, numpy aside: {first_use:.2f} s")
for kind in ("full", "short"):
    batch = list(documents(Path(sys.argv[1]), kind))
    texts = [f"{document.title} {document.text}" for document in batch]
    ours, theirs = seconds(judge, batch), seconds(TfidfVectorizer().fit_transform, texts)
    words = sum(len(text.split()) for text in texts) / len(texts)
    print(f"{kind}, {words:.0f} words each: {len(batch) / ours:,.0f} a second, {theirs / ours:.2f} times TF-IDF's rate")
