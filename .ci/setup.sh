# shellcheck shell=bash
# Set-up that bench/run, tests/run, .ci/run and the Hadoop scripts share. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/splitscan

say() { printf '== %s\n' "$*" >&2; }

give_up() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

is_installed() {
    local package=$1
    [[ $package == *:* ]] || ! dpkg-query -W "$package:$(dpkg --print-architecture)" &>/dev/null ||
        package+=:$(dpkg --print-architecture)
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]]
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        command -v sudo >/dev/null || give_up "there is no sudo to run this with: $*"
        sudo "$@"
    fi
}

need_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian: install the equivalents of $* yourself"
        return
    fi
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing Debian packages: ${missing[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

need_library_packages() {
    need_packages gcc libc6-dev make cmake liburing-dev libisal-dev libbz2-dev libzstd-dev libsnappy-dev liblz4-dev \
        liblzma-dev libxxhash-dev libjansson-dev libpcre2-dev libsimdjson-dev "$@"
}

need_program_packages() {
    local hyperscan=libhyperscan-dev
    # Vectorscan is the same library, and the only one on Arm. The two packages exclude each other.
    if [[ $(uname -m) != x86_64 ]] || is_installed libvectorscan-dev; then
        hyperscan=libvectorscan-dev
    fi
    need_library_packages g++ pkg-config libbenchmark-dev "$hyperscan" bzip2 mawk \
        isal tabix zstd lbzip2 libcsv-dev ripgrep "$@"
}

need_test_packages() {
    need_program_packages libcmocka-dev libseccomp-dev zlib1g-dev jq libxml2-utils time pigz pbzip2 lz4 \
        xz-utils git python3 "$@"
}

# build DIRECTORY [CMAKE OPTION...] builds $source (default: this checkout), and $targets if that is set.
build() {
    local directory=$1 output wanted=()
    shift
    say "Building in ${directory#"$root"/}"
    read -ra wanted <<<"${targets:-all}"
    if ! output=$(cmake -S "${source:-$root}" -B "$directory" "$@" 2>&1 &&
        cmake --build "$directory" -j "$(nproc)" --target "${wanted[@]}" 2>&1); then
        printf '%s\n' "$output" >&2
        give_up "the build failed"
    fi
    grep 'LEFT OUT' <<<"$output" >&2 || true
}

# install_conda FOLDER HINT ARGUMENT... installs from conda-forge into a folder of the cache, and prints where.
install_conda() {
    local prefix=$cache/$1
    if [[ ! -e $prefix/.complete ]]; then
        command -v micromamba >/dev/null || give_up "installing $1 needs micromamba${2:+; $2}"
        say "Installing $1 from conda-forge into $prefix"
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" -c conda-forge "${@:3}" >&2 || give_up "$1 did not install"
        touch "$prefix/.complete"
    fi
    echo "$prefix"
}

# need_conda PACKAGE=VERSION [HINT] installs it without its dependencies, and prints where.
need_conda() { install_conda "${1/=/-}" "${2:-}" --no-deps "$1"; }

# Installs a Python with pyarrow, Polars, DuckDB and the tools that build and test the module, and prints where.
need_python() {
    local packages=(python=3.11 pip scikit-build-core=1.1.1 pytest=9.1.1 mypy=2.3.0 pyarrow=25.0.0 polars=1.44.2
        python-duckdb=1.5.1)
    install_conda "python-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)" "" "${packages[@]}"
}

# run_pip COMMAND [ARGUMENT...] runs pip there, with no index.
run_pip() {
    PIP_ROOT_USER_ACTION=ignore CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) \
        "$(need_python)/bin/python" -m pip "$1" --quiet --no-index --no-build-isolation --no-cache-dir "${@:2}"
}

# snapshot_checkout DIRECTORY makes a repository of the working tree, so that changes count before they are committed.
snapshot_checkout() {
    mkdir "$1"
    git -C "$root" ls-files -coz --exclude-standard | tar -C "$root" -c --null --ignore-failed-read -T - | tar -x -C "$1"
    git -C "$1" init -q -b main
    git -C "$1" add -A
    git -C "$1" -c user.name=test -c user.email=test@localhost commit -q -m snapshot
}

need_spark() {
    [[ -n ${SPARK_HOME:-} ]] && return
    local prefix
    prefix=$(need_conda pyspark=4.1.2 "or set HADOOP_CLASSPATH or SPARK_HOME, or put hadoop on the PATH")
    SPARK_HOME=$(dirname "$(find "$prefix" -type d -path '*/pyspark/jars' -print -quit)")
    export SPARK_HOME SPARK_SCALA_VERSION=2.13
}

# Sets $hadoop_jars to a class path with its wildcards expanded.
need_hadoop() {
    local class_path=${HADOOP_CLASSPATH:-} entries entry jars=()
    if [[ -z $class_path ]] && command -v hadoop >/dev/null; then
        class_path=$(hadoop classpath)
    elif [[ -z $class_path ]]; then
        need_spark
        class_path="$SPARK_HOME/jars/*"
    fi
    IFS=: read -ra entries <<<"$class_path"
    for entry in "${entries[@]}"; do
        if [[ $entry == *'*' ]]; then
            jars+=("${entry%'*'}"*.jar)
        else
            jars+=("$entry")
        fi
    done
    hadoop_jars=
    for entry in "${jars[@]}"; do
        [[ ! -f $entry ]] || hadoop_jars+=${hadoop_jars:+:}$(realpath "$entry")
    done
    [[ -n $hadoop_jars ]] || give_up "there are no jars in $class_path"
}

need_java() {
    command -v javac >/dev/null || need_packages default-jdk-headless
}

# spark_submit JAR CLASS SCRATCH_DIRECTORY [ARGUMENT...] runs on two executor processes, on loopback, with the drop-in.
spark_submit() {
    local jar=$1 class=$2 scratch=$3
    shift 3
    SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost SPARK_LOCAL_DIRS=$scratch \
        bash "$SPARK_HOME/bin/spark-class" org.apache.spark.deploy.SparkSubmit --master 'local-cluster[2,1,1024]' \
        --conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 --conf spark.log.level=WARN \
        --jars "$root/build/hadoop/splitscan-hadoop.jar" --class "$class" "$jar" "$@"
}
