"""What a model is made of, and where its two halves lie."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from agentweir.base.errors import AgentweirError

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DECODER = "HuggingFaceTB/SmolLM2-135M-Instruct"
DECODER_LAYERS = 2
POOL = 2
EPSILON = 10.0
WINDOW_TOKENS = 128

CLIENT, SERVER = "client", "server"
_FILE = "recipe.json"
_FORMAT = 1


class Recipe(BaseModel):
    """Each half of a model holds a copy."""

    format: int = _FORMAT
    encoder: str
    decoder: str
    decoder_layers: int = Field(ge=0)
    """How many of the decoder's first layers are kept. 0 keeps all."""
    pool: int = Field(ge=1, le=16)
    """How many neighbouring tokens share a vector."""
    epsilon: float = Field(gt=0, allow_inf_nan=False)
    window_tokens: int = Field(ge=16, le=500)
    seed: int
    left_out: list[str]
    """The sources that it was not trained on."""
    width: int = 0
    """Of a vector."""
    encoder_digest: str = ""
    """Of the trained encoder. A server can read only that one's vectors."""

    @property
    def most_vectors(self) -> int:
        return -(-self.window_tokens // self.pool)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def open_half(model: Path, half: str) -> tuple[Path, Recipe]:
    """The folder and recipe of one half, given the whole model's folder or that half's own."""
    model = model.expanduser()
    folder = model / half if (model / half).is_dir() else model
    other = SERVER if half == CLIENT else CLIENT
    try:
        recipe = Recipe.model_validate_json((folder / _FILE).read_bytes())
    except OSError:
        raise AgentweirError(
            f"{model} holds no model: `agentweir private-judge train` makes one"
        ) from None
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"]))
        raise AgentweirError(f"{folder / _FILE}: {place}: {error['msg']}") from None
    if recipe.format > _FORMAT:
        raise AgentweirError(f"{folder} was written by a newer release: upgrade agentweir")
    if not (folder / {CLIENT: "encoder", SERVER: "decoder"}[half]).is_dir():
        raise AgentweirError(f"{folder} is not a model's {half} half. Is it the {other}'s?")
    return folder, recipe
