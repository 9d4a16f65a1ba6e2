"""The Binder files, as far as they can be tested without Docker."""

import os
import re
import shutil
import sys
import tomllib
from importlib.metadata import distribution

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from coursekit.addresses import binder_link
from scripts.binder_link import write_link
from tests.installing import ROOT, call, checkout, environment, uv
from tests.lessons.browser import fetch, serve
from tests.lessons.saved import read

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Binder and repo2docker are for Unix")

RUNTIME = (ROOT / "binder/runtime.txt").read_text(encoding="utf-8").strip().removeprefix("python-")
FIRST = "lab/tree/notebooks/00_start_here.ipynb"


def base_image():
    """The versions that repo2docker installs before it reads our files."""
    lock = distribution("jupyter-repo2docker").locate_file(
        f"repo2docker/buildpacks/conda/environment.py-{RUNTIME}-linux-64.lock"
    )
    found = re.findall(r"/([\w.-]+)-(\d[^-]*)-[^-/]+\.(?:conda|tar)", lock.read_text("utf-8"))
    return {canonicalize_name(name): version for name, version in found}


def test_repo2docker_plans_to_use_every_file(tmp_path):
    source = checkout(tmp_path / "source")
    recipe = call(sys.executable, "-m", "repo2docker", "--no-build", source)
    assert f"py-{RUNTIME.replace('.', '-2e')}" in recipe.replace("-2d", "-")  # escaped file name
    assert 0 < recipe.index(" src/ ") < recipe.index('-r "binder/requirements.txt"')
    assert "RUN ./binder/postBuild" in recipe
    assert re.search(r'R2D_ENTRYPOINT=".*binder/start"', recipe)


def test_our_bounds_accept_what_the_image_holds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    held = base_image()
    assert {"jupyterlab", "notebook", "ipywidgets"} <= held.keys()
    for wanted in map(Requirement, project["dependencies"]):
        assert "==" not in str(wanted.specifier)
        applies = wanted.marker is None or wanted.marker.evaluate({"python_version": RUNTIME})
        if applies and (version := held.get(canonicalize_name(wanted.name))):
            assert version in wanted.specifier


@pytest.mark.slow
def test_the_files_build_the_course_on_the_images_versions(tmp_path):
    names = ["jupyterlab", "notebook", "jupyter-server", "ipykernel", "ipywidgets", "nbclient"]
    pins = [f"{name}=={base_image()[name]}" for name in names]
    source, home = checkout(tmp_path / "source"), tmp_path / "image"
    programs = environment(home, *pins)
    wheels_only = ["--only-binary=:all:", "--no-binary=cost-function-course"]
    uv("pip", "install", "-p", home, *wheels_only, "-r", "binder/requirements.txt", cwd=source)
    assert set(pins) <= set(uv("pip", "freeze", "-p", home).split())

    settings = {"PATH": f"{programs}:{os.environ['PATH']}", "MPLCONFIGDIR": str(tmp_path / "fonts")}
    call("./binder/postBuild", cwd=source, env=os.environ | settings)
    assert not (source / "notebooks/homework").exists()
    assert list((tmp_path / "fonts").glob("fontlist*"))
    assert all(list(home.glob(f"**/coursekit/{name}/**/*.nbc")) for name in ("drawing", "tsp"))
    with serve(source, ["./binder/start", programs / "jupyter-lab"]) as server:
        with fetch(server, "") as response:
            assert FIRST in response.url
        with fetch(server, "api/contents/notebooks/00_start_here.ipynb") as response:
            assert b"Start here" in response.read()


@pytest.mark.parametrize(
    ("address", "source"),
    [
        ("https://github.com/owner/course.git", "gh/owner/course"),
        ("https://example.org/a/b", "git/https%3A%2F%2Fexample.org%2Fa%2Fb"),
    ],
)
def test_the_link_comes_from_one_setting(tmp_path, address, source):
    shutil.copy(ROOT / "README.md", tmp_path)
    (tmp_path / "notebooks").mkdir()
    lesson = shutil.copy(ROOT / "notebooks/00_start_here.ipynb", tmp_path / "notebooks")
    setting = f'[tool.coursekit]\nrepository = "{address}"'
    (tmp_path / "pyproject.toml").write_text(setting, encoding="utf-8")
    link = f"https://mybinder.org/v2/{source}/HEAD?urlpath={FIRST}"
    assert write_link(tmp_path) == write_link(tmp_path) == link
    assert (tmp_path / "README.md").read_text(encoding="utf-8").count(link) == 1
    first = read(lesson).cells[0].source
    assert f'git+{address.removesuffix(".git")}"' in first


@pytest.mark.parametrize(
    "address", ["", "git@example.org:a/b", "https://token@example.org/a/b", 'https://a.org/b"; x']
)
def test_no_link_is_made_without_a_public_address(address):
    with pytest.raises(ValueError, match="public https"):
        binder_link(address, "a.ipynb")
