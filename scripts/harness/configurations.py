"""The ways in which chaindag is run. None of them may change what a program prints."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Configuration:
    name: str
    # "{seed}" stands for the random scheduler's seed.
    flags: tuple[str, ...] = ()
    # None is the platform's usual model.
    relocation: str | None = None
    filetype: str = "asm"

    def seeded_flags(self, seed: int) -> list[str]:
        return [flag.format(seed=seed) for flag in self.flags]


CONFIGURATIONS = {configuration.name: configuration for configuration in [
    Configuration("alias", ("--chain=alias",)),
    Configuration("volatile", ("--chain=volatile",)),
    Configuration("serial", ("--chain=serial",)),
    Configuration("random-schedule", ("--random-schedule={seed}",)),
    Configuration("few-registers", ("--max-registers=4",)),
    Configuration("static", relocation="static"),
    Configuration("object", filetype="obj"),
]}
