#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The system's Python is left alone: its harness needs it.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3 python3-pip
python3 -m pip install --upgrade --target /opt/logreg/uv uv

# Under /opt, where the user that runs student code can read it.
export UV_PYTHON_INSTALL_DIR=/opt/logreg/python UV_NO_CACHE=1 PATH="/opt/logreg/uv/bin:$PATH"
export SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt # trust what the system trusts
uv venv --clear --python "$(cat python-version.txt)" /opt/logreg/venv
# This keeps each version in pins.txt, unless it needs a later patch release of Python than the image has.
uv pip compile --quiet --python /opt/logreg/venv requirements.txt --output-file pins.txt
uv pip install --python /opt/logreg/venv --compile-bytecode -r pins.txt
/opt/logreg/venv/bin/python -m compileall -q logreg_lab logreg_reference logreg_grader

# A broken image must fail here, and not on the first student.
/opt/logreg/venv/bin/python -m logreg_grader.gradescope --expect-full-marks solved.ipynb
