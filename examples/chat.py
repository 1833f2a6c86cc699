"""Chats with a pretrained language model, and prints each answer as it is generated.

    pip install huggingface_hub 'tokenizers>=1'
    python examples/chat.py "What is the capital of France?"

Without a question, it reads one from each line of its input. With `torch` in its imports in place
of `oneflow`, the model runs on PyTorch.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import oneflow as flow
import oneflow.nn.functional as F
from oneflow import Tensor, nn

Config = dict[str, Any]


def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Turns each pair of features, one from each half, by an angle that encodes the position."""
    first, second = x.chunk(2, -1)
    return x * cos + flow.cat([-second, first], -1) * sin


class Attention(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config["hidden_size"]
        self.head_size = width // config["num_attention_heads"]
        shared = self.head_size * config["num_key_value_heads"]
        self.q_proj = nn.Linear(width, width, bias=False)
        self.k_proj = nn.Linear(width, shared, bias=False)
        self.v_proj = nn.Linear(width, shared, bias=False)
        self.o_proj = nn.Linear(width, width, bias=False)

    def forward(self, x: Tensor, angles: list[Tensor], cache: Tensor, start: int) -> Any:
        """`cache` has the keys and the values of the `start` tokens before these."""
        q, k, v = (
            project(x).unflatten(2, (-1, self.head_size)).transpose(1, 2)
            for project in (self.q_proj, self.k_proj, self.v_proj)
        )
        count = x.shape[1]
        keys, values = cache[:, :, :, : start + count].unbind()
        keys[:, :, start:], values[:, :, start:] = rotate(k, *angles), v
        mask = None
        if start > 0 and count > 1:
            mask = x.new_ones((count, start + count), dtype=flow.bool).tril(start)
        mixed = F.scaled_dot_product_attention(
            rotate(q, *angles), keys, values, mask, is_causal=start == 0, enable_gqa=True
        )
        return self.o_proj(mixed.transpose(1, 2).flatten(2))


class FeedForward(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.gate_proj = nn.Linear(width, inner, bias=False)
        self.up_proj = nn.Linear(width, inner, bias=False)
        self.down_proj = nn.Linear(inner, width, bias=False)

    def forward(self, x: Tensor) -> Any:
        return self.down_proj(F.silu(self.gate_proj(x)) * self.up_proj(x))


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width, eps = config["hidden_size"], config["rms_norm_eps"]
        self.input_layernorm = nn.RMSNorm(width, eps)
        self.self_attn = Attention(config)
        self.post_attention_layernorm = nn.RMSNorm(width, eps)
        self.mlp = FeedForward(width, config["intermediate_size"])

    def forward(self, x: Tensor, angles: list[Tensor], cache: Tensor, start: int) -> Any:
        x = x + self.self_attn(self.input_layernorm(x), angles, cache, start)
        return x + self.mlp(self.post_attention_layernorm(x))


class LanguageModel(nn.Module):
    """The Llama architecture, with an output layer that shares the embeddings' weight."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        if not config["tie_word_embeddings"] or config.get("rope_scaling"):
            raise ValueError("this example needs a model with tied embeddings and no rope_scaling")
        self.config, width = config, config["hidden_size"]
        self.head_size = width // config["num_attention_heads"]
        self.embed_tokens = nn.Embedding(config["vocab_size"], width)
        self.layers = nn.ModuleList(Block(config) for _ in range(config["num_hidden_layers"]))
        self.norm = nn.RMSNorm(width, config["rms_norm_eps"])

    def new_cache(self, length: int) -> Tensor:
        heads = self.config["num_key_value_heads"]
        return self.embed_tokens.weight.new_zeros(
            len(self.layers), 2, 1, heads, length, self.head_size
        )

    def forward(self, tokens: Tensor, cache: Tensor, start: int) -> Tensor:
        """Returns the logits of the token that follows `tokens`, whose shape is `(1, count)`."""
        x = self.embed_tokens(tokens)
        speeds = self.config["rope_theta"] ** (flow.arange(0, self.head_size, 2) / -self.head_size)
        turns = flow.arange(start, start + tokens.shape[1])[:, None] * speeds.repeat(2)
        angles = [turns.cos().to(x), turns.sin().to(x)]
        for block, own_cache in zip(self.layers, cache.unbind(), strict=True):
            x = block(x, angles, own_cache, start)
        return F.linear(self.norm(x[0, -1]), self.embed_tokens.weight)


def find_folder(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download  # pyright: ignore[reportMissingImports]

    return Path(
        snapshot_download(
            name, allow_patterns=["config.json", "model.safetensors", "tokenizer.json"]
        )
    )


def load_model(folder: Path) -> LanguageModel:
    model = LanguageModel(json.loads((folder / "config.json").read_bytes()))
    weights = flow.load(folder / "model.safetensors")
    model.load_state_dict(
        {name.removeprefix("model."): each for name, each in weights.items()}, assign=True
    )
    return model.eval()


@flow.no_grad()
def generate(
    model: LanguageModel, prompt: list[int], most: int, temperature: float
) -> Iterator[int]:
    cache, tokens, start = model.new_cache(len(prompt) + most), prompt, 0
    for _ in range(most):
        logits = model(flow.tensor([tokens], device=cache.device), cache, start).float()
        choice = (
            (logits / temperature).softmax(0).multinomial(1) if temperature else logits.argmax()
        )
        start, tokens = start + len(tokens), [int(choice)]
        if tokens[0] == model.config["eos_token_id"]:
            return
        yield tokens[0]


def main() -> None:
    from tokenizers import Tokenizer  # pyright: ignore[reportMissingImports]

    parser = argparse.ArgumentParser(description="Chats with a pretrained language model.")
    parser.add_argument("question", nargs="?")
    parser.add_argument(
        "--model",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a name on Hugging Face, or a folder",
    )
    parser.add_argument("--dtype", choices=["bfloat16", "float32"], default="bfloat16")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--max-tokens", type=int, default=256, help="for each answer")
    parser.add_argument(
        "--temperature", type=float, default=0.0, help="0 takes the likeliest token"
    )
    options = parser.parse_args()
    folder = find_folder(options.model)
    model = load_model(folder).to(options.device, getattr(flow, options.dtype))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    begin, end = map(tokenizer.token_to_id, ["<|im_start|>", "<|im_end|>"])

    def turn(text: str) -> list[Any]:
        """Text that spells out one of the two markers stays text."""
        words = tokenizer.encode(text, encode_special_tokens=True).ids
        return [begin, *words, end, *tokenizer.encode("\n").ids]

    history = turn("system\nYou are a helpful assistant.")
    for question in sys.stdin if options.question is None else [options.question]:
        history += turn(f"user\n{question.strip()}")
        prompt = [*history, begin, *tokenizer.encode("assistant\n").ids]
        if len(prompt) + options.max_tokens > model.config["max_position_embeddings"]:
            sys.exit("error: the conversation is longer than the model can read")
        answer, decoder = "", tokenizer.decode_stream(skip_special_tokens=True)
        for token in generate(model, prompt, options.max_tokens, options.temperature):
            text = decoder.step(token) or ""  # A character may take several tokens.
            answer += text
            print(text, end="", flush=True)
        print()
        history += turn(f"assistant\n{answer}")


if __name__ == "__main__":
    main()
