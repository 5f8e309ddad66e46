"""The concept questions' answers, model answers and rubrics, read from key.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    right: str | float  # letters, as "AD", or a number
    why: str
    wrong: dict[str, str]  # each wrong letter, or a tempting number, and why it is wrong


@dataclass(frozen=True)
class Rubric:
    prompt: str
    model_answer: str
    criteria: list[str]  # each is worth an equal share of the written points


_KEY = tomllib.loads(Path(__file__).with_name("key.toml").read_text(encoding="utf-8"))
ANSWERS = {variable: Answer(**entry) for variable, entry in _KEY["answers"].items()}
RUBRICS = {question: Rubric(**entry) for question, entry in _KEY["written"].items()}
