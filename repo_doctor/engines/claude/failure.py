"""Why a model gave nothing to use."""


class ModelFailure(Exception):
    """The message is a clause that names the cause. The run goes on without the model."""


class Rehearsed(ModelFailure):
    """A dry run has shown its first prompt, and sends none."""
