"""Optimisers as pure updates of one coordinate, with PyTorch's conventions and defaults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import sqrt

from gdviz import checks
from gdviz.errors import InputError, unknown

State = tuple[float, ...]
# Takes the gradient, the state and the hyperparameters. Gives the step per unit of rate, and the next state.
Update = Callable[[float, State, State], tuple[float, State]]


def plain(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    return gradient, state


def momentum(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    (beta,) = hyper
    velocity = beta * state[0] + gradient
    return velocity, (velocity,)


def nesterov(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    (beta,) = hyper
    velocity = beta * state[0] + gradient
    return gradient + beta * velocity, (velocity,)


def adagrad(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    (eps,) = hyper
    squares = state[0] + gradient * gradient
    return gradient / (sqrt(squares) + eps), (squares,)


def rmsprop(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    alpha, eps = hyper
    squares = alpha * state[0] + (1 - alpha) * gradient * gradient
    return gradient / (sqrt(squares) + eps), (squares,)


def adadelta(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    rho, eps = hyper
    squares = rho * state[0] + (1 - rho) * gradient * gradient
    step = sqrt(state[1] + eps) / sqrt(squares + eps) * gradient
    return step, (squares, rho * state[1] + (1 - rho) * step * step)


def adam(gradient: float, state: State, hyper: State) -> tuple[float, State]:
    beta1, beta2, eps = hyper
    mean = beta1 * state[0] + (1 - beta1) * gradient
    squares = beta2 * state[1] + (1 - beta2) * gradient * gradient
    count = state[2] + 1
    return mean / (1 - beta1**count) / (sqrt(squares / (1 - beta2**count)) + eps), (mean, squares, count)


@dataclass(frozen=True)
class Method:
    title: str
    update: Update
    trait: str  # A caption that is true of any run of it.
    hyper: Mapping[str, float] = field(default_factory=dict)
    batch: int | None = None
    # The default rate: a share of plain descent's or, for an adaptive method, of the distance to go.
    rate_share: float = 1.0
    adaptive: bool = False


_DOWNHILL = "Each step goes against the gradient: the steeper the loss, the longer the step."
METHODS = {
    "gd": Method("Batch gradient descent", plain, _DOWNHILL),
    "sgd": Method("Stochastic gradient descent", plain, _DOWNHILL, batch=1),
    "minibatch": Method("Mini-batch gradient descent", plain, _DOWNHILL, batch=16),
    "momentum": Method(
        "Momentum", momentum, "Momentum carries part of each step into the next.", {"beta": 0.9}, rate_share=0.5
    ),
    "nesterov": Method(
        "Nesterov momentum", nesterov, "Nesterov momentum looks ahead before it steps.", {"beta": 0.9}, rate_share=0.5
    ),
    "adagrad": Method(
        "AdaGrad",
        adagrad,
        "AdaGrad slows each parameter by all the gradient it has met.",
        {"eps": 1e-10},
        None,
        0.2,
        True,
    ),
    "rmsprop": Method(
        "RMSprop",
        rmsprop,
        "RMSprop divides each step by the size of recent gradients.",
        {"alpha": 0.99, "eps": 1e-8},
        None,
        0.005,
        True,
    ),
    "adadelta": Method(
        "Adadelta",
        adadelta,
        "Adadelta sizes each step by the steps before it.",
        {"rho": 0.9, "eps": 1e-6},
        None,
        0.2,
        True,
    ),
    "adam": Method(
        "Adam",
        adam,
        "Adam joins momentum to a step size for each parameter.",
        {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8},
        None,
        0.04,
        True,
    ),
}


@dataclass(frozen=True)
class Optimizer:
    name: str = "gd"
    lr: float | None = None  # None until a default is chosen.
    batch: int | None = None  # None for the whole table.
    overrides: tuple[tuple[str, float], ...] = ()

    @property
    def method(self) -> Method:
        return METHODS[self.name]

    @property
    def hyper(self) -> dict[str, float]:
        return {**self.method.hyper, **dict(self.overrides)}

    def stable_limit(self, plain_limit: float | None) -> float | None:
        """This optimiser's largest stable rate, where the curvature alone decides it."""
        if plain_limit is None or self.method.adaptive or self.batch:
            return None
        beta = self.hyper.get("beta", 0.0)
        return plain_limit * (1 + beta) / (1 + 2 * beta if self.name == "nesterov" else 1)


def parse_optimizer(text: str) -> Optimizer:
    """Reads NAME[:key=value,...]."""
    name, _, tail = text.lower().replace(" ", "").partition(":")
    if name not in METHODS:
        raise unknown("optimizer", name, METHODS)
    values: dict[str, float] = {}
    for item in filter(None, tail.split(",")):
        key, equals, value = item.partition("=")
        if not equals or key in values:
            raise InputError(f"Cannot read --optimizer {text}. Give each key once, as in adam:lr=0.05,batch=16.")
        if key not in (keys := ("lr", "batch", *METHODS[name].hyper)):
            hint = "; for SGD with momentum, use momentum:batch=1,beta=0.9" * (key == "momentum")
            raise unknown(f"{name} setting", key, keys, hint)
        check = {"lr": checks.positive, "eps": checks.positive, "batch": checks.whole(1, 10**8)}
        values[key] = check.get(key, checks.between(0, 0.999999))(f"{key} of {name}", value)
    lr, batch = values.pop("lr", None), values.pop("batch", METHODS[name].batch)
    return Optimizer(name, lr, int(batch) if batch else None, tuple(values.items()))
