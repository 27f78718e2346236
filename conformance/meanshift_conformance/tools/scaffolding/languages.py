"""What differs from one language, or one algorithm, to the next."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """`target` ends each command that judges the adapter. `setup` is steps of the workflow."""

    adapter: str
    stand_in: str
    build_file: str
    needs: str
    build: str
    target: str
    ignored: str = ""
    setup: str = ""
    camel_case: bool = False


@dataclass(frozen=True)
class StandIn:
    """`function` is the stand-in's, in camel case. `options` are common ones to offer next."""

    title: str
    operation: str
    estimator: str
    function: str
    parameter: str
    getter: str
    options: str


FITS = {
    "flat": StandIn(
        title="flat mean shift",
        operation="mean_shift",
        estimator="MeanShift",
        function="meanShift",
        parameter="bandwidth",
        getter="number",
        options="max_iter, tol and seeds",
    ),
    "kmeans": StandIn(
        title="k-means",
        operation="kmeans",
        estimator="KMeans",
        function="kmeans",
        parameter="n_clusters",
        getter="integer",
        options="max_iter, init and random_state",
    ),
    "kernel": StandIn(
        title="kernel mean shift",
        operation="kernel_mean_shift",
        estimator="KernelMeanShift",
        function="kernelMeanShift",
        parameter="bandwidth",
        getter="number",
        options="max_iter, tol and kernel",
    ),
}

LANGUAGES = {
    "python": Language(
        adapter="adapter.py",
        stand_in="stand_in.py",
        build_file="requirements.txt",
        needs="the Python environment that has meanshift-spec",
        build="pip install -r requirements.txt",
        target="adapter.py",
        ignored="__pycache__/",
    ),
    "r": Language(
        adapter="adapter.R",
        stand_in="stand_in.R",
        build_file="install.R",
        needs="R 4 or later",
        build="Rscript install.R",
        target="-- Rscript adapter.R",
        setup="""\
- uses: r-lib/actions/setup-r@v2
  with:
    use-public-rspm: true""",
    ),
    "javascript": Language(
        adapter="adapter.mjs",
        stand_in="stand_in.mjs",
        build_file="package.json",
        needs="Node 20 or later",
        build="npm install",
        target="-- node adapter.mjs",
        ignored="node_modules/",
        setup="""\
- uses: actions/setup-node@v6
  with:
    node-version: 24""",
        camel_case=True,
    ),
    "rust": Language(
        adapter="src/main.rs",
        stand_in="src/stand_in.rs",
        build_file="Cargo.toml",
        needs="Rust 1.82 or later",
        build="cargo build --release",
        target="-- cargo run -q --release",
        ignored="target/",
        setup="- run: rustup toolchain install stable --profile minimal",
    ),
    "go": Language(
        adapter="main.go",
        stand_in="stand_in.go",
        build_file="go.mod",
        needs="Go 1.22 or later",
        build="go mod tidy && go build -o target/ .",
        target="-- target/adapter",
        ignored="target/",
        setup="""\
- uses: actions/setup-go@v6
  with:
    go-version: stable
    cache: false""",
    ),
    "java": Language(
        adapter="src/Adapter.java",
        stand_in="src/StandIn.java",
        build_file="pom.xml",
        needs="JDK 17 or later, and Maven",
        build="mvn -q compile dependency:copy-dependencies",
        target='-- java -cp "target/classes:target/dependency/*" Adapter',
        ignored="target/",
        setup="""\
- uses: actions/setup-java@v5
  with:
    distribution: temurin
    java-version: 17""",
        camel_case=True,
    ),
    "cpp": Language(
        adapter="adapter.cpp",
        stand_in="stand_in.hpp",
        build_file="CMakeLists.txt",
        needs="a C++17 compiler, CMake and nlohmann/json (on Debian, nlohmann-json3-dev)",
        build="cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --config Release",
        target="-- build/adapter",
        ignored="build/",
        setup="- run: sudo apt-get update && sudo apt-get install -y nlohmann-json3-dev",
    ),
}
