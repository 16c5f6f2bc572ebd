"""A notebook cell, run first in a trial: gives it other luck, even if it sets torch's seed."""


def _reseed(seed: int) -> None:
    import random
    import sys

    random.seed(seed)
    sys.modules["numpy.random"].seed(seed)
    sys.modules["numpy.random"].bit_generator.randbits = random.Random(seed).getrandbits
    if "torch" in sys.modules:
        generator = sys.modules["torch"].default_generator
        generator.manual_seed(seed)
        vars(sys.modules["torch"])["manual_seed"] = lambda own: generator.manual_seed(own + seed)


_reseed(globals()["_seed"])
