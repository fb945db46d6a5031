from repo_doctor.cli.job import RepoOption
from repo_doctor.core.errors import DoctorError


def command(repo: RepoOption = None) -> None:
    """Serve locate, explain, review and verify to a coding agent, over stdio.

    \b
    Example:
      claude mcp add repo-doctor -- repo-doctor mcp
    """
    from importlib.util import find_spec

    if not find_spec("mcp"):
        raise DoctorError('The MCP server needs the mcp extra: in a clone of Repo Doctor, pip install ".[mcp]".')
    from repo_doctor.mcp import serve

    serve(repo)
