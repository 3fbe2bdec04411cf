"""This checkout as a stranger gets it, and the installers that take it from there."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHIPPED = (
    "app",
    "backend",
    "cli",
    "desktop",
    "packaging",
    "pyproject.toml",
    "README.md",
    "LICENSE",
)


class Source:
    """A git repository of the files as they are now, committed or not."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in SHIPPED:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pyc*"))
            else:
                shutil.copy(ROOT / name, folder)

    def run(self, *command, **variables) -> str:
        """Unlike an instance's programs, an installer needs this machine's settings and caches."""
        env = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def wheel(self) -> Path:
        self.run("uv", "build", "--wheel", "--clear")
        return next((self.folder / "dist").glob("*.whl"))

    def git_url(self) -> str:
        git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Begin"]):
            self.run(*git, *words)
        # Python 3.11's own pip refuses such a URL with no host.
        return f"git+{self.folder.as_uri()}".replace("///", "//localhost/", 1)


@pytest.fixture
def source(tmp_path) -> Source:
    (tmp_path / "source").mkdir()
    return Source(tmp_path / "source")
