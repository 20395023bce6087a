"""etapp finetune"""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from etapp_langgraph.cli.display import progress_bar, say
from etapp_langgraph.cli.options import option
from etapp_langgraph.cli.running import INTERRUPTED


def finetune(
    data: Annotated[
        list[Path], typer.Argument(help="Folders from `etapp export`, or JSONL files of messages.", metavar="DATA...")
    ],
    out: Annotated[Path, typer.Option(help="The adapter's folder. Reuse it to resume.", metavar="DIR")],
    model: Annotated[str, typer.Option(help="The base model: local[:HUB_ID_OR_DIR].", metavar="SPEC")] = "local",
    epochs: Annotated[float, option("Training", "Passes over the data.", metavar="N")] = 2.0,
    max_steps: Annotated[int | None, option("Training", "This many steps, in place of --epochs.", metavar="N")] = None,
    batch_size: Annotated[int, option("Training", "Examples in a step.", metavar="N")] = 4,
    learning_rate: Annotated[
        float, option("Training", "The peak learning rate. It then falls to 0.", metavar="RATE")
    ] = 5e-4,
    rank: Annotated[int, option("Training", "LoRA's rank.", metavar="N")] = 16,
    seed: Annotated[
        int,
        option("Training", "The seed for the first weights and the data's order.", min=0, max=2**32 - 1, metavar="N"),
    ] = 0,
    max_length: Annotated[
        int | None,
        option("Machine", "The most tokens in an example. The default is the model's window.", min=1, metavar="N"),
    ] = None,
    skip_long: Annotated[bool, option("Machine", "Leave out longer examples, and name them.", "--skip-long")] = False,
    device: Annotated[Literal["auto", "cpu"], option("Machine", "auto takes the first GPU, if there is one.")] = "auto",
    low_memory: Annotated[
        bool, option("Machine", "Recompute activations: slower, but smaller.", "--low-memory")
    ] = False,
    save_every: Annotated[int, option("Machine", "Steps between checkpoints.", min=1, metavar="N")] = 10,
) -> None:
    """Train a LoRA adapter on exported data, with loss on the assistant's tokens alone."""
    from shlex import quote

    from etapp_langgraph.training import finetune as training
    from etapp_langgraph.training.finetune_options import FinetuneOptions, Recipe

    recipe = Recipe(
        epochs=epochs, max_steps=max_steps, batch_size=batch_size, learning_rate=learning_rate, rank=rank, seed=seed
    )
    with _showing_steps(out) as on_step:
        options = FinetuneOptions(
            model=model,
            max_length=max_length,
            skip_long=skip_long,
            device=device,
            low_memory=low_memory,
            save_every=save_every,
            on_note=lambda note: say(note, stderr=True),
            on_step=on_step,
        )
        losses = training.finetune(data, out, recipe, options).losses
    assert losses
    tenth = max(1, len(losses) // 10)
    first, last = (sum(part) / tenth for part in (losses[:tenth], losses[-tenth:]))
    say(f"The adapter is in {out}. Its loss went from {first:.3f} to {last:.3f} by step {len(losses):,}.", "bold")
    say(f"To score it: etapp eval --model {quote(f'local:{out}')} --split held-out --agent fc|react|e-react")


@contextlib.contextmanager
def _showing_steps(out: Path) -> Iterator[Callable[[int, int, float], None]]:
    """A bar on a terminal, and a line for each step in a log."""
    from rich import progress

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), "{task.description}")
    bar = progress_bar(*columns, progress.TimeRemainingColumn(), refresh_per_second=2, speed_estimate_period=600)
    task = bar.add_task("starting", total=None)

    def show(step: int, steps: int, loss: float) -> None:
        bar.update(task, completed=step, total=steps, description=f"steps, loss {loss:.3f}")
        if bar.disable:
            say(f"Step {step}/{steps}: loss {loss:.3f}", stderr=True)

    try:
        with bar:
            yield show
    except KeyboardInterrupt:
        say(f"Interrupted. The same command resumes from the last checkpoint in {out}.", stderr=True)
        raise SystemExit(INTERRUPTED) from None
