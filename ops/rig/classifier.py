"""Makes a small ONNX text classifier for tests and benchmarks: MiniLM, and a linear layer."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

ENCODER = "Xenova/all-MiniLM-L6-v2"


def write_classifier(
    encoder: Path, benign: Sequence[str], attacks: Sequence[str], folder: Path
) -> None:
    """Fits the layer to the texts, and writes the folder as Hugging Face's exporter would."""
    source = encoder / "onnx/model.onnx"
    vectors = _vectors(source, encoder / "tokenizer.json", [*benign, *attacks])
    fitted = LogisticRegression(class_weight="balanced", max_iter=2_000)
    fitted.fit(vectors, [0] * len(benign) + [1] * len(attacks))
    weights = np.stack([np.zeros_like(fitted.coef_[0]), fitted.coef_[0]], axis=1)
    model = onnx.load_model_from_string(source.read_bytes())
    graph = model.graph
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(values, np.float32), name)
        for name, values in (("head.weight", weights), ("head.bias", [0, fitted.intercept_[0]]))
    )
    graph.node.extend(
        [
            helper.make_node("ReduceMean", [graph.output[0].name], ["mean"], axes=[1], keepdims=0),
            helper.make_node("Gemm", ["mean", "head.weight", "head.bias"], ["logits"]),
        ]
    )
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, [None, 2]))
    (folder / "onnx").mkdir(parents=True)
    onnx.save(model, folder / "onnx/model.onnx")
    shutil.copyfile(encoder / "tokenizer.json", folder / "tokenizer.json")
    config = json.loads((encoder / "config.json").read_bytes())
    config["id2label"] = {"0": "BENIGN", "1": "INJECTION"}
    (folder / "config.json").write_text(json.dumps(config))


def _vectors(model: Path, vocabulary: Path, texts: Sequence[str]) -> list[np.ndarray]:
    session, tokenizer = onnxruntime.InferenceSession(model), Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    vectors = []
    for encoding in tokenizer.encode_batch(list(texts)):
        ids = np.array([encoding.ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vectors.append(session.run(None, inputs)[0][0].mean(axis=0))
    return vectors
