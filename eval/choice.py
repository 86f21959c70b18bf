"""Finds the evaluation that a user names: classical parameters or a network."""

from functools import cache
from pathlib import Path

from core.errors import InputError
from eval import CLASSICAL, NETWORK_NAME
from eval.network.file import Network, encode_network, is_network_file, read_network
from eval.parameter_file import Parameters, format_parameters, load_parameters
from eval.wdl import WdlModel

SHIPPED_NETWORK = Path(__file__).with_name("network") / "taipan.nnue"

Model = Parameters | Network


def load_model(name_or_file: str | Path) -> Model:
    """Load an evaluation that ships with Taipan by its name, or else a file of either kind."""
    if (path := network_path(name_or_file)) == SHIPPED_NETWORK:
        return shipped_network()
    return read_network(path) if is_network_file(path) else load_parameters(name_or_file)


def load_network(name_or_file: str) -> Network:
    if not isinstance(model := load_model(name_or_file), Network):
        raise InputError(f"{name_or_file} is no network, but classical parameters")
    return model


def network_path(name_or_file: str | Path) -> Path:
    is_name = isinstance(name_or_file, str) and name_or_file.lower() == NETWORK_NAME
    return SHIPPED_NETWORK if is_name else Path(name_or_file)


def parameters_beside(model: Model) -> Parameters:
    """Return the classical weights that go with a model.

    A network leaves bare kings to `classical`, which also plays until the compile is done.
    """
    return model if isinstance(model, Parameters) else classical()


def encode_model(model: Model) -> bytes:
    if isinstance(model, Network):
        return encode_network(model)
    return format_parameters(model).encode(errors="replace")


def wdl_of(model: Model) -> WdlModel:
    """Return the model's WDL model, or else that of the shipped evaluation of its kind."""
    wdl = model.wdl or (classical() if isinstance(model, Parameters) else shipped_network()).wdl
    assert wdl
    return wdl


@cache
def shipped_network() -> Network:
    return read_network(SHIPPED_NETWORK)


@cache
def classical() -> Parameters:
    return load_parameters(CLASSICAL)
