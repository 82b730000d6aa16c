"""``agentweir private-judge``. Its help works without the extra."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from agentweir.base.errors import AgentweirError, needing_extra
from agentweir.base.text import count
from agentweir.cli.options import (
    FormatOption,
    HostOption,
    PortOption,
)
from agentweir.cli.output import print_json, say
from agentweir.private_judge import recipe as defaults

commands = typer.Typer(
    no_args_is_help=True,
    help="Experimental: the default model is too weak to rely on.\n\n"
    "A judge that gets noisy vectors, and never the text. That lessens exposure, and is no "
    "cryptographic guarantee.",
)

ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="A folder that `train` wrote.")]
NewFolder = Annotated[Path, Option(metavar="FOLDER", help="Where to write the model.")]
DataFolder = Annotated[
    Path,
    Option(metavar="FOLDER", help="Holds attack.jsonl, benign.jsonl and tool-calls.jsonl, or .gz."),
]
Minutes = Annotated[float, Option(min=0.01, help="How long to train.")]
StepCount = Annotated[
    int | None, Option(min=1, help="Train for so many steps, in place of a time.")
]
_EXTRA = "private-judge"
_EPSILON = "The lower, the more noise."


@commands.command()
def train(
    data: DataFolder,
    out: NewFolder,
    encoder: Annotated[
        str, Option(metavar="NAME", help="On the hub, or a folder.")
    ] = defaults.ENCODER,
    decoder: Annotated[str, Option(metavar="NAME", help="Likewise.")] = defaults.DECODER,
    decoder_layers: Annotated[
        int, Option(min=0, help="How many of its first layers to keep; 0 keeps all.")
    ] = defaults.DECODER_LAYERS,
    pool: Annotated[int, Option(min=1, max=16, help="Tokens to a vector.")] = defaults.POOL,
    epsilon: Annotated[float, Option(min=0.1, max=1e6, help=_EPSILON)] = defaults.EPSILON,
    window: Annotated[int, Option(min=16, max=500, help="In tokens.")] = defaults.WINDOW_TOKENS,
    leave_out: Annotated[
        list[str] | None,
        Option(metavar="SOURCE", help="Keep for `eval`. Default: about one source in four."),
    ] = None,
    minutes: Minutes = 40,
    steps: StepCount = None,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
) -> None:
    """Train a model on public data, on a GPU if there is one.

    Run it again after an interruption, and it goes on from its last checkpoint.
    """
    from agentweir.private_judge.corpus import read_corpus

    corpus = read_corpus(data)
    if unknown := {*(leave_out or ())} - {e.source for e in (*corpus.attacks, *corpus.benign)}:
        raise AgentweirError(f"--leave-out: {data} has no source {min(unknown)!r}")
    with needing_extra(_EXTRA):
        from agentweir.private_judge.training import Trainer, TrainingLength
    recipe = defaults.Recipe(
        encoder=encoder,
        decoder=decoder,
        decoder_layers=decoder_layers,
        pool=pool,
        epsilon=epsilon,
        window_tokens=window,
        seed=seed,
        left_out=leave_out or corpus.sources_to_leave_out(),
    )
    Trainer(recipe, out, say).train(
        corpus.split(recipe.left_out)[0], TrainingLength(minutes, steps)
    )
    say(f"Wrote {out / defaults.CLIENT} for the workers, and {out / defaults.SERVER} to serve.")


@commands.command(short_help="Turn your own labelled events into noisy vectors.")
def prepare(
    model: ModelFolder,
    attack: Annotated[Path, Option(metavar="FILE", help="As `incidents export` writes it.")],
    benign: Annotated[Path, Option(metavar="FILE", help="Likewise.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the examples.")],
) -> None:
    """Turn your own labelled events into noisy vectors, for `adapt` on the server."""
    with needing_extra(_EXTRA):
        from agentweir.private_judge.encoder import Encoder
        from agentweir.private_judge.prepared import prepare_files
    total = prepare_files(Encoder.open(model), attack, benign, out)
    say(f"Wrote {count(total, 'example')} to {out}.")


@commands.command()
def adapt(
    model: ModelFolder,
    examples: Annotated[Path, Argument(metavar="EXAMPLES", help="A file that `prepare` wrote.")],
    out: NewFolder,
    minutes: Minutes = 2,
    steps: StepCount = None,
) -> None:
    """Run the second stage of training on prepared examples. The client half stays as it is."""
    with needing_extra(_EXTRA):
        from agentweir.private_judge.decoder import Decoder
        from agentweir.private_judge.prepared import read_prepared
        from agentweir.private_judge.training import Trainer, TrainingLength
    decoder = Decoder.open(model)
    prepared = read_prepared(examples, decoder.recipe)
    Trainer(decoder.recipe, out, say).adapt(decoder, prepared, TrainingLength(minutes, steps))
    say(f"Wrote {out / defaults.SERVER} to serve.")


@commands.command()
def serve(
    model: ModelFolder,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8471,
    token_file: Annotated[
        Path | None,
        Option(metavar="FILE", help="Holds the token. Default: AGENTWEIR_PRIVATE_JUDGE_TOKEN."),
    ] = None,
) -> None:
    """Serve a model's decoder. Clients name it with `judge: private+URL`."""
    import asyncio

    from agentweir.base import logs
    from agentweir.base.http_access import HttpAccess
    from agentweir.settings import load_settings

    settings = load_settings(private_judge_token_file=token_file)
    token = settings.private_judge_token
    access = HttpAccess(host, token.get_secret_value().strip() if token else "", "private-judge")
    with needing_extra(_EXTRA):
        from agentweir.private_judge import server
        from agentweir.private_judge.decoder import Decoder
        from agentweir.private_judge.pretrained import best_device
    logs.log_to(say, as_json=settings.json_logs)
    asyncio.run(server.serve(Decoder.open(model).to(best_device()), access, port))


@commands.command("eval", short_help="Measure a model on what it was not trained on.")
def evaluate(
    model: ModelFolder,
    data: DataFolder,
    calls: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Further requests with their right calls.")
    ] = None,
    epsilon: Annotated[
        list[float] | None,
        Option(min=0.1, max=1e6, help=f"{_EPSILON} Default: the model's own, and twice that."),
    ] = None,
    most: Annotated[int, Option(min=2, help="Rows of each set.")] = 700,
    output: FormatOption = "table",
) -> None:
    """Measure a model on what it was not trained on: tool calls, verdicts, and what leaks."""
    from agentweir.private_judge.corpus import CallRequest, read_corpus, read_rows
    from agentweir.settings import load_settings

    corpus, min_score = read_corpus(data), load_settings().judge_min_score
    others = {path.name: read_rows(path, CallRequest) for path in calls or ()}
    with needing_extra(_EXTRA):
        from agentweir.private_judge import report
    results = report.evaluate(
        model, corpus, others, epsilon or (), most=most, min_score=min_score, say=say
    )
    if output == "json":
        print_json(results)
    else:
        print("\n".join(report.as_tables(results)).strip())
