"""Vectors from a small pretrained sentence encoder. They shape the weights in training, and are not shipped."""

import numpy as np
import wordfreq

from upwell.medical.files import pack_lines, read_arrays, unpack_lines
from upwell.medical.vocabulary import load_vocabulary
from upwell.medical.words import Shape, read_fields

ENCODER = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers/all-MiniLM-L6-v2
RAREST_ZIPF = 2.0
LEAST_USES = 3
BATCH = 64


def embed(words, cache_folder):
    """Unit vectors, a row a word."""
    path = cache_folder / "vectors.npz"
    saved = read_arrays(path) if path.exists() else None
    known = dict(zip(unpack_lines(saved["words"]), saved["vectors"], strict=True)) if saved else {}
    if missing := [word for word in words if word not in known]:
        known |= zip(missing, _encode(missing), strict=True)
        cache_folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, words=pack_lines(known), vectors=np.array(list(known.values())))
    return np.array([known[word] for word in words])


def word_vectors(titles, cache_folder):
    """Keys and vectors of common English words, the words of MeSH, and newer words that recur in `titles`."""
    frequencies = wordfreq.get_frequency_dict("en", "large")
    common = [word for word, share in frequencies.items() if share >= 10 ** (RAREST_ZIPF - 9)]
    spellings = _spellings([*common, *(term.text for term in load_vocabulary().terms())])
    newer = {key: word for key, word in _spellings(titles, LEAST_USES).items() if key not in spellings}
    return np.array([*spellings, *newer], np.uint64), embed([*spellings.values(), *newer.values()], cache_folder)


def _spellings(texts, least_uses=1):
    """The first spelling of each key."""
    words = read_fields(text.lower() for text in texts)
    uses = np.bincount(words.form)
    is_wanted = (words.form_shapes == Shape.LOWER) & (words.form_lengths < 20) & (uses >= least_uses)
    spellings = {}
    for form in np.flatnonzero(is_wanted):
        spellings.setdefault(int(words.form_keys[form]), words.written[form].decode())
    return spellings


def _encode(words):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json")).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model_quantized.onnx"), options)
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(words, padding=None)]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(words), 384), np.float32)
    for length in np.unique(lengths):
        same = np.flatnonzero(lengths == length)
        for batch in np.array_split(same, -(-len(same) // BATCH)):
            ids = np.array([pieces[row] for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
