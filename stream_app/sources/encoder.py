"""Loads a sentence encoder from a model hub or a folder, and runs it with CTranslate2.

CTranslate2 is far smaller than PyTorch. Its own converter needs PyTorch, so the weights are handed
to it here, for the two architectures that multilingual encoders use.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stream_app.errors import UserError

_MAX_TOKENS = 128
_FILES = ["config.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json"]
# The row of the position table that the first token uses.
_FIRST_POSITION = {"bert": 0, "xlm-roberta": 2}
# Some models, such as the E5 family, give any two texts a high cosine.
_UNRELATED = ("The central bank raised its interest rate.", "Un incendie a détruit une ferme dans la nuit.")
_MOST_ALIKE = 0.5


class SentenceEncoder:
    """Turns a text into a vector that is near those of its translations."""

    def __init__(self, model: str) -> None:
        try:
            import ctranslate2
            import huggingface_hub  # noqa: F401
            import safetensors.numpy
            import tokenizers
        except ImportError:
            raise UserError("--embeddings needs an extra: pip install 'muse-stream[embeddings]'") from None

        folder = Path(model) if Path(model).is_dir() else download(model)
        try:
            config = json.loads((folder / "config.json").read_bytes())
            if config["model_type"] not in _FIRST_POSITION:
                raise ValueError(f"its type is {config['model_type']}, not BERT or XLM-RoBERTa")
            tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            weights = safetensors.numpy.load_file(folder / "model.safetensors")
            with tempfile.TemporaryDirectory() as converted:
                _describe(config, weights).save(converted)
                self._encoder = ctranslate2.Encoder(converted, compute_type="int8", intra_threads=1)
            pooling = folder / "1_Pooling/config.json"
            settings = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
        except Exception as error:  # The tokenizer and the weights' reader raise no narrower type.
            raise UserError(f"cannot load the sentence encoder {model}: {_first_line(error)}") from None
        self._uses_first_token = bool(settings.get("pooling_mode_cls_token"))
        one, other = map(self, _UNRELATED)
        if one @ other > _MOST_ALIKE * np.linalg.norm(one) * np.linalg.norm(other):
            raise UserError(f"{model} finds unrelated texts alike, so it would join every story to another")

    def __call__(self, text: str) -> NDArray[np.float32]:
        output = self._encoder.forward_batch([list(self._tokenizer.encode(text).ids)])
        tokens = np.array(output.last_hidden_state, np.float32)[0]
        return np.asarray(tokens[0] if self._uses_first_token else tokens.mean(axis=0))


def download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=_FILES))
    except Exception as error:  # The hub's client raises its own errors and those of its HTTP library.
        cause = _first_line(error)
        raise UserError(f"--embeddings: {model} is no folder, and the hub did not give it: {cause}") from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _describe(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    """The model as CTranslate2 specifies it."""
    from ctranslate2 import specs

    def fill_linear(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        layer.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def fill_norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    positions = weights["embeddings.position_embeddings.weight"][_FIRST_POSITION[config["model_type"]] :]
    # Every token is of the first type, so that type's vector can be added to each position's.
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    fill_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        fill_linear(attention.linear[0], *(f"{name}.attention.self.{x}" for x in ("query", "key", "value")))
        fill_linear(attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # Tokens are passed by number, so their spellings do not matter.
    model.register_vocabulary([str(number) for number in range(len(encoder.embeddings[0].weight))])
    model.config.unk_token = "0"
    model.validate()
    model.optimize(quantization="int8")
    return model
