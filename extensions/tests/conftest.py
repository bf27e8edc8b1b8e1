from collections.abc import Iterator
from pathlib import Path

import pytest
from clients import Claude, Client, Codex
from scripted_model import ScriptedModel
from workspace import Workspace, serving

collect_ignore = ["project"]


@pytest.fixture
def model(tmp_path: Path) -> Iterator[ScriptedModel]:
    with serving(tmp_path) as served:
        yield served


@pytest.fixture(params=["pi", "omp"])
def space(request: pytest.FixtureRequest, tmp_path: Path, model: ScriptedModel) -> Workspace:
    return Workspace(tmp_path, request.param, model)


@pytest.fixture
def pi_space(tmp_path: Path, model: ScriptedModel) -> Workspace:
    return Workspace(tmp_path, "pi", model)


@pytest.fixture
def omp_space(tmp_path: Path, model: ScriptedModel) -> Workspace:
    return Workspace(tmp_path, "omp", model)


@pytest.fixture
def claude(tmp_path: Path, model: ScriptedModel) -> Client:
    return Claude(tmp_path, "claude", model)


@pytest.fixture
def codex(tmp_path: Path, model: ScriptedModel) -> Client:
    return Codex(tmp_path, "codex", model)


@pytest.fixture(params=["claude", "codex"])
def client(request: pytest.FixtureRequest) -> Client:
    chosen: Client = request.getfixturevalue(request.param)
    return chosen
