"""Vectors from a small pretrained sentence encoder. They shape the weights during training, and are not shipped."""

import hashlib
from functools import cache

import numpy as np
import wordfreq

from upwell.medical.vocabulary import load_vocabulary
from upwell.medical.words import Shape, read_fields

ENCODER = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers/all-MiniLM-L6-v2
RAREST_ZIPF = 2.0
BATCH = 64


def embed(texts, cache_folder):
    """Unit vectors, a row a text."""
    path = cache_folder / (hashlib.sha256("\n".join([ENCODER, *texts]).encode()).hexdigest()[:16] + ".npy")
    if not path.exists():
        tokenizer, session = _encoder()
        pieces = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
        lengths = np.array([len(ids) for ids in pieces])
        vectors = np.zeros((len(texts), 384), np.float32)
        for length in np.unique(lengths):
            same = np.flatnonzero(lengths == length)
            for batch in np.array_split(same, -(-len(same) // BATCH)):
                ids = np.array([pieces[row] for row in batch])
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
        cache_folder.mkdir(parents=True, exist_ok=True)
        np.save(path, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    return np.load(path)


def word_vectors(cache_folder):
    """Sorted keys, spellings and vectors of common English words and of the words of MeSH."""
    frequencies = wordfreq.get_frequency_dict("en", "large")
    common = [word for word, share in frequencies.items() if share >= 10 ** (RAREST_ZIPF - 9)]
    words = read_fields([*common, *(term.text.lower() for term in load_vocabulary().terms())])
    # The first form of a key is its commonest.
    keys, forms = np.unique(words.form_keys, return_index=True)
    is_word = (words.form_shapes[forms] == Shape.LOWER) & [len(words.written[form]) < 20 for form in forms]
    spellings = [words.written[form].decode() for form in forms[is_word]]
    return keys[is_word], spellings, embed(spellings, cache_folder)


@cache
def _encoder():
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.padding = None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer.compile(), onnxruntime.InferenceSession(
        hf_hub_download(ENCODER, "onnx/model_quantized.onnx"), options
    )
