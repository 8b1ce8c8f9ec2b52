"""CMake and ./dev on machines unlike this one, whose tools are stand-ins on the PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("ANTIDIAG_SANITIZE")), reason="no sanitized code runs here"
)


class Machine:
    def __init__(self, folder):
        self.folder = folder
        (folder / "bin").mkdir()

    def has(self, name, script):
        path = self.folder / "bin" / name
        path.write_text(f'#!/bin/sh\necho {name} "$@" >>"{self.folder}/calls"\n{script}\n')
        path.chmod(0o755)

    def has_nvcc(self, version, generations, preprocess="true"):
        listing = "".join(f"sm_{generation}\\n" for generation in generations)
        self.has(
            "nvcc",
            f"""case $1 in
            --version) echo 'Cuda compilation tools, release {version}, V{version}.1' ;;
            --list-gpu-code) printf '{listing}' ;;
            *) {preprocess} ;;
            esac""",
        )

    def run(self, *command):
        """The exit status, and all that was said as one line."""
        variables = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        done = subprocess.run(command, capture_output=True, text=True, env=variables)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    def configure(self, *options):
        return self.run(
            *("cmake", "-S", SOURCE, "-B", self.folder / "build", "-G", "Ninja"),
            *(f"-DNVCC={self.folder}/bin/nvcc", "-DANTIDIAG_PROGRAM=OFF", *options),
        )

    def dev(self, *words):
        return self.run(shutil.copy(SOURCE / "dev", self.folder), *words)

    def calls(self):
        return (self.folder / "calls").read_text()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("nvcc", "card", "reason"),
    [
        (("11.5", [70, 86]), "8.6", "is CUDA 11.5, and the kernels need 12.0"),
        (("13.0", [75, 90, 120]), "7.0", "does not know the card sm_70"),
        (("12.0", [61, 90]), "6.1", "the card sm_61 is too old"),
        (("12.0", [70, 90]), "12.0", "does not know the card sm_120"),
        (("12.0", [90], "echo unsupported GNU version >&2; exit 1"), "9.0", "unsupported GNU"),
    ],
)
def test_an_unfit_nvcc_builds_for_the_cpu_and_says_why(machine, nvcc, card, reason):
    machine.has_nvcc(*nvcc)
    machine.has("nvidia-smi", f"echo {card}")
    status, said = machine.configure("-DCMAKE_CUDA_ARCHITECTURES=native")
    assert status == 0 and "Building for the CPU alone" in said and reason in said
    assert "device/absent" in (machine.folder / "build/compile_commands.json").read_text()

    status, said = machine.configure("-DANTIDIAG_CUDA=ON")
    assert status == 1 and "ANTIDIAG_CUDA is on, but" in said and reason in said


@pytest.mark.parametrize(("switch", "value"), [("--no-cuda", "OFF"), ("--cuda", "ON")])
def test_dev_passes_its_switch_to_an_existing_build(machine, switch, value):
    machine.has("dpkg-query", "echo installed")
    machine.has("cmake", "")
    (machine.folder / "build").mkdir()
    (machine.folder / "build/build.ninja").touch()
    (machine.folder / "build/antidiag").touch(0o755)
    assert machine.dev(switch, "build") == (0, "")
    assert f"-DANTIDIAG_CUDA={value}" in machine.calls()


def test_dev_builds_all_that_is_installed(machine):
    machine.has("dpkg-query", "echo installed")
    machine.has("cmake", "")
    assert machine.dev("build") == (0, "")
    target = machine.calls().split("--target ")[1].strip()
    status, built = machine.run(
        "ninja", "-C", os.environ["ANTIDIAG_BUILD"], "-t", "commands", target
    )
    assert status == 0
    for installed in ("-o antidiag ", "-o libantidiag.so", " libantidiag.a", " antidiag.1"):
        assert installed in built


def test_dev_lets_apt_remove_nothing(machine):
    machine.has("id", "echo 0")
    machine.has("dpkg-query", "exit 1")
    machine.has(
        "apt-get",
        """case "$*" in
        *--simulate*) echo 'Remv libcurl4-openssl-dev [7.88.1]' ;;
        *--no-remove*) exit 100 ;;
        esac""",
    )
    status, said = machine.dev("install", "libhts-dev")
    assert status == 1 and "apt would have removed: libcurl4-openssl-dev" in said
    assert "sudo apt-get install --no-install-recommends libhts-dev" in said


def test_dev_without_root_says_what_is_missing_and_points_to_pip(machine):
    machine.has("id", "echo 1000")
    machine.has("sudo", "exit 1")
    machine.has("apt-get", "")
    machine.has("dpkg-query", 'case "$*" in *libhts-dev) exit 1 ;; *) echo installed ;; esac')
    status, said = machine.dev("build")
    assert status == 1 and "takes root: libhts-dev dev:" in said and "pip install" in said
    assert "apt-get" not in machine.calls()
