# One learner's JupyterLab. The hub starts it under that learner's account: seat.py NODE COURSE CACHE
import json
import os
import subprocess
import sys

from jupyterhub.singleuser import main

node, course, cache, *flags = sys.argv[1:]
copy = os.path.expanduser("~/workbook")
os.environ.update(WORKSPACE_DIR=f"{copy}/workspace", WORKBOOK_CACHE=f"{copy}/.cache")


def run(script, *args):
    command = [node, f"{course}/scripts/run.mjs", script, *args]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


os.umask(0o077)
os.environ.update(json.loads(run("scripts/class/hub/seat.ts", copy, cache)))
os.chdir(copy)
sys.argv[1:] = flags
try:
    main()
finally:
    # The learner's Chroma is built to outlive whatever started it.
    run("scripts/services/stop.ts", "--workspace")
