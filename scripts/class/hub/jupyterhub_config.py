# JupyterHub for a class. `npm run class -- hub` starts it, and passes this machine's paths and ports.
# To change something, put it in a file of your own and name that with --config: it is read last.
import json
import os

c = get_config()  # noqa: F821
given = json.loads(os.environ["CLASS_HUB"])

# Loopback only. Passwords must not cross a network without TLS: see site/docs/jupyterhub.md.
c.JupyterHub.bind_url = given["urls"]["public"]
c.JupyterHub.hub_bind_url = given["urls"]["hub"]
c.ConfigurableHTTPProxy.api_url = given["urls"]["proxy"]
c.ConfigurableHTTPProxy.command = given["proxy"]

if given.get("password"):
    # --try: any name and one password. Everyone's code runs as whoever started the hub.
    c.JupyterHub.authenticator_class = "shared-password"
    c.SharedPasswordAuthenticator.user_password = given["password"]
    c.Authenticator.allow_all = True
    # A name becomes a folder.
    c.Authenticator.username_pattern = r"^[a-z][a-z0-9_-]{0,31}$"
    c.JupyterHub.spawner_class = "simple"
    c.SimpleLocalProcessSpawner.home_dir_template = (
        given["homes"].replace("{", "{{").replace("}", "}}") + "/{username}"
    )
else:
    # Each member of the group signs in with their account on this machine, and runs code as it.
    c.JupyterHub.authenticator_class = "pam"
    c.PAMAuthenticator.allowed_groups = {given["group"]}
    # Or someone who has signed in once would be let in after leaving the group.
    c.Authenticator.allow_existing_users = False
    c.JupyterHub.spawner_class = "localprocess"

c.Spawner.cmd = given["seat"]
c.Spawner.environment = given["environment"]
c.Spawner.default_url = given["firstPage"]
# A first sign-in copies the course, and a class signs in all at once.
c.Spawner.http_timeout = 300

# A kernel holds up to 1 GB, and a tab that is left open would keep it for good.
c.Spawner.args = [
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
    "--ServerApp.shutdown_no_activity_timeout=3600",
]

if given.get("config"):
    load_subconfig(given["config"])  # noqa: F821
