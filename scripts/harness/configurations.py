"""The ways in which chaindag is run. None of them may change what a program prints."""

from dataclasses import dataclass

from .platforms import Platform


@dataclass(frozen=True)
class Configuration:
    name: str
    # "{seed}" stands for the random scheduler's seed.
    flags: tuple[str, ...] = ()
    # None is the platform's usual choice.
    relocation: str | None = None
    filetype: str | None = None
    # Otherwise it runs only when it is named, or with `-c all`.
    by_default: bool = True
    # Whether clang runs it, as a plugin.
    in_clang: bool = False

    def is_redundant_on(self, platform: Platform) -> bool:
        """Whether it asks only for what the platform does anyway."""
        return (self.relocation == platform.usual_relocation
                or self.filetype == platform.usual_filetype)

    def seeded_flags(self, seed: int) -> list[str]:
        return [flag.format(seed=seed) for flag in self.flags]


CONFIGURATIONS = {configuration.name: configuration for configuration in [
    Configuration("alias", ("--chain=alias",)),
    Configuration("volatile", ("--chain=volatile",)),
    Configuration("serial", ("--chain=serial",)),
    Configuration("random-schedule", ("--random-schedule={seed}",)),
    Configuration("post-ra-off", ("--post-ra-sched=off",), by_default=False),
    Configuration("post-ra-standard", ("--post-ra-sched=standard",), by_default=False),
    Configuration("post-ra-late", ("--post-ra-sched=late",), by_default=False),
    Configuration("random-standard", ("--random-schedule={seed}", "--post-ra-sched=standard"),
                  by_default=False),
    Configuration("random-late", ("--random-schedule={seed}", "--post-ra-sched=late")),
    Configuration("random-spills",
                  ("--random-schedule={seed}", "--post-ra-sched=late", "--max-registers=4"),
                  by_default=False),
    Configuration("few-registers", ("--max-registers=4",)),
    Configuration("static", relocation="static"),
    Configuration("object", filetype="obj"),
    Configuration("assembly", filetype="asm"),
    Configuration("plugin", in_clang=True),
]}
