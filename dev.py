"""Run Redouble from a checkout. The first use builds it into .venv.

python dev.py test [pytest's arguments]
python dev.py lint
python dev.py setup    (one build, for both test and lint)
python dev.py bench [NAME ...]               (the name of a module of bench/, such as solver)
python dev.py deal examples/splinter.dl      (or any other redouble command)
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(TOOLS / "python")


def cpp_sources() -> list[Path]:
    return sorted([*(ROOT / "native").rglob("*.?pp"), *(ROOT / "tools").rglob("*.?pp")])


def build_fingerprint() -> str:
    """Changes whenever the editable install would be out of date."""
    digest = hashlib.sha256(f"{ROOT} {os.environ.get('REDOUBLE_WERROR')}".encode())
    native_files = sorted((ROOT / "native").rglob("*.*"))
    examples = sorted((ROOT / "examples").glob("*.*"))
    for path in [ROOT / "pyproject.toml", ROOT / "CMakeLists.txt", *native_files, *examples]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def set_up(*wanted: str) -> None:
    stamp = VENV / "redouble-build.txt"
    fingerprint = build_fingerprint()
    installed = stamp.read_text().split() if stamp.exists() else []
    if fingerprint in installed and set(wanted) <= set(installed):
        return
    print("Building Redouble in .venv; this takes about a minute.", file=sys.stderr)
    extras = sorted({*installed[1:], *wanted})
    target = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    if not installed and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not make a virtual environment. On Debian, install python3-venv.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", target], stdout=sys.stderr):
        sys.exit("The build failed. It needs a C++20 compiler and Python's header files.")
    # pip does this for an ordinary install, but not for an editable one.
    subprocess.call([PYTHON, "-m", "compileall", "-q", ROOT / "src"])
    stamp.write_text(" ".join([fingerprint, *extras]))


def lint() -> int:
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["clang-format", "--dry-run", "--Werror", *map(str, cpp_sources())],
    ]
    results = [subprocess.call([TOOLS / tool, *options], cwd=ROOT) for tool, *options in checks]
    return int(any([*results, lint_pages()]))


def lint_pages() -> bool:
    """Whether they fail. Their types come from the API's own OpenAPI description."""
    if not (npm := shutil.which("npm")):
        print("Checking the web app's JavaScript needs Node.js and npm.", file=sys.stderr)
        return True
    (ROOT / "build").mkdir(exist_ok=True)
    describe = "import json, redouble.web.app as web; print(json.dumps(web.make_app().openapi()))"
    (ROOT / "build" / "api.json").write_bytes(subprocess.check_output([PYTHON, "-c", describe]))
    steps = [["ci", "--no-audit", "--no-fund", "--prefer-offline"], ["run", "check"]]
    return any(subprocess.call([npm, *step], cwd=ROOT) for step in steps)


def install_chromium() -> None:
    """Debian's, for the browser tests. Without it they are skipped."""
    if shutil.which("chromium") or not shutil.which("apt-get"):
        return
    print("Installing Debian's chromium package for the browser tests.", file=sys.stderr)
    as_root = [] if os.geteuid() == 0 else ["sudo", *([] if sys.stdin.isatty() else ["-n"])]
    if as_root and not shutil.which("sudo"):
        return
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    for step in (["update"], ["install", "-y", "--no-install-recommends", "chromium"]):
        subprocess.call([*apt, *step], stdout=subprocess.DEVNULL)


def bench(arguments: list[str]) -> int:
    """Without a benchmark's name, runs them all."""
    names = ["generator", "solver", "odds", "api", "files", "tcl", "bidding", "suit", "planner"]
    names += ["checks", "reading", "questions", "cluster", "play", "review", "web", "release"]
    if arguments and arguments[0] in names:
        names, arguments = arguments[:1], arguments[1:]
    commands = [[PYTHON, "-m", f"bench.{name}", *arguments] for name in names]
    return max(subprocess.call(command, cwd=ROOT) != 0 for command in commands)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Redouble needs Python 3.11 or later.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command, *arguments = sys.argv[1:]
    if command == "setup":
        set_up("test", "lint")
        return 0
    if command in ("test", "lint", "bench"):
        set_up(command)
    else:
        set_up()
    # Ctrl-C reaches the command too, which winds up by itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    if command == "lint":
        return lint()
    if command == "test":
        install_chromium()
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    if command == "bench":
        return bench(arguments)
    return subprocess.call([TOOLS / "redouble", command, *arguments])


if __name__ == "__main__":
    sys.exit(main())
